"""The definitions and lemmas that the kernel admits and rejects, on minimal theories."""

import pytest
import z3

from puzzleproof.core.deadline import Deadline
from puzzleproof.solvers.kernel import Lemma, ProofError, Theory

n, m = z3.Ints("n m")


@pytest.fixture
def theory():
    return Theory("test", Deadline())


@pytest.mark.parametrize(
    "induction",
    [
        (n, [[n]]),
        (n, [[n + 1]]),
        (n, [[n - 1]]),
        (-n, [[n + 1]]),
        (m, [[n]]),
        (z3.ToReal(n), [[n - 1]]),
    ],
    ids=["circular", "upwards", "no base", "no base above", "unbound measure", "real measure"],
)
def test_induction_that_is_not_well_founded_is_rejected(theory, induction):
    with pytest.raises(ProofError):
        theory.prove("false", [n], [], n != n, induction=induction)
    assert not theory.lemmas


@pytest.mark.parametrize(
    "body",
    [
        lambda f: f(n) + 1,
        lambda f: f(n - 1) + 1,
        lambda f: z3.If(n <= 0, 0, f(n + 1)),
        lambda f: z3.If(n <= 0, 0, f(f(n - 1))),
        lambda f: z3.If(f(n) == 0, 1, 0),
        lambda f: m,
        lambda f: z3.Function("g", z3.IntSort(), z3.IntSort())(n),
        lambda f: z3.If(z3.Exists([m], m > n), 0, 1),
    ],
)
def test_a_definition_that_could_contradict_itself_is_rejected(theory, body):
    with pytest.raises(ProofError):
        theory.define("f", [n], z3.IntSort(), body, n)


def test_redefinition_unproved_lemmas_and_vacuous_hypotheses_are_rejected(theory):
    theory.define("f", [n], z3.IntSort(), lambda _: n)
    with pytest.raises(ProofError, match="twice"):
        theory.define("f", [n], z3.IntSort(), lambda _: n + 1)
    with pytest.raises(ProofError, match="not been proved"):
        theory.prove("false", [n], [], n > 0, [Lemma([n], n > 0)(n)])
    with pytest.raises(ProofError, match="contradict"):
        theory.prove("vacuous", [n], [n > 0, n < 0], n == 1)


def test_a_body_of_another_sort_is_rejected(theory):
    with pytest.raises(ProofError, match="sort Int"):
        theory.define("half", [n], z3.IntSort(), lambda _: z3.ToReal(n) / 2)
    with pytest.raises(ProofError, match="sort Real"):
        theory.define("half", [n], z3.RealSort(), lambda _: z3.ToReal(n) / 2)


def test_a_defined_constant_cannot_be_a_variable(theory):
    zero = theory.define("zero", [], z3.IntSort(), lambda _: z3.IntVal(0))()
    with pytest.raises(ProofError, match="defined constant"):
        theory.prove("all-are-zero", [zero], [], zero == 0, [theory.unfold(zero)])


def test_recursion_hidden_in_a_map_is_rejected(theory):
    with pytest.raises(ProofError, match="map is not"):
        theory.define("f", [n], z3.IntSort(), lambda f: z3.Map(f, z3.K(n.sort(), n))[0])


def test_a_z3_recursive_function_is_rejected_in_every_position(theory):
    loop = z3.RecFunction("loop", z3.IntSort(), z3.IntSort())
    z3.RecAddDefinition(loop, [n], z3.If(n == 5, loop(n) + 1, 0))
    reflexivity = theory.prove("true", [n], [], n >= n)
    for attempt in (
        lambda: theory.define("f", [n], z3.IntSort(), lambda _: loop(n)),
        lambda: theory.prove("false", [n], [], z3.Or(n != 5, loop(n) < loop(n))),
        lambda: theory.prove("false", [n], [], n != 5, [reflexivity(loop(n))]),
        lambda: theory.prove("false", [n], [], n != 5, induction=(n, [[loop(n)]])),
        lambda: theory.prove("false", [n], [], n != 5, induction=(loop(n), [[n - 1]])),
    ):
        with pytest.raises(ProofError, match="loop is not"):
            attempt()


def test_a_measure_may_not_mention_the_function_that_it_bounds(theory):
    function = z3.Function("f", z3.IntSort(), z3.IntSort())
    with pytest.raises(ProofError, match="f is not"):
        theory.define(
            "f", [n], z3.IntSort(), lambda f: z3.If(n <= 0, 0, f(n - 1)), n + 0 * function(n)
        )


def test_variables_are_distinct_constants_and_arguments_match_them(theory):
    for variables in ([n, n], [n, n + 1], [n, z3.IntVal(0)]):
        with pytest.raises(ProofError, match="distinct constants"):
            theory.prove("true", variables, [], n >= n)
    reflexivity = theory.prove("true", [n], [], n >= n)
    for arguments in ([n > 0], [n, n], []):
        with pytest.raises(ProofError, match="number and sort"):
            theory.prove("again", [n], [], n >= n, [reflexivity(*arguments)])


def test_only_the_exact_statement_counts_as_proved(theory):
    theory.prove("positive", [n], [n > 1], n > 0)
    assert theory.has_proved([n > 1], n > 0)
    assert not any([theory.has_proved([], n > 0), theory.has_proved([n > 1], n > 2)])
    with pytest.raises(ProofError, match="twice"):
        theory.prove("positive", [n], [], n >= n)
    with pytest.raises(ProofError, match="does not follow"):
        theory.prove("false", [n], [n > 0], n > 1, [theory.lemmas["positive"](n)])


def test_induction_proves_the_closed_form_of_a_recursive_function(theory):
    twice = theory.define("twice", [n], n.sort(), lambda f: z3.If(n > 0, f(n - 1) + 2, 0), n)
    theory.prove("even", [n], [n >= 0], twice(n) == 2 * n, induction=(n, [[n - 1]]))
    assert theory.expand(twice(3), Deadline()).as_long() == 6
    assert [obligation.name for obligation in theory.obligations] == ["twice-terminates", "even"]
    for obligation in theory.obligations:
        solver = z3.Solver()
        solver.from_string(obligation.to_smtlib())
        assert solver.check() == z3.unsat
    with pytest.raises(ProofError, match="does not follow"):
        theory.prove("odd", [n], [n >= 0], twice(n) == 2 * n + 1, induction=(n, [[n - 1]]))


def test_an_opaque_definition_unfolds_only_when_cited(theory):
    same = theory.define("same", [n], n.sort(), lambda _: n, opaque=True)
    with pytest.raises(ProofError, match="does not follow"):
        theory.prove("same", [n], [], same(n) == n)
    theory.prove("same", [n], [], same(n) == n, [theory.unfold(same(n))])
    with pytest.raises(ProofError, match="same is not"):
        theory.prove("namesake", [n], [], z3.Function("same", n.sort(), z3.BoolSort())(n))


@pytest.mark.parametrize(
    "body",
    [
        lambda f: z3.If(n > 0, 0, f(n - 1)),
        lambda f: z3.If(n <= 0, f(n - 1), 0),
        lambda f: z3.If(n > 0, f(n) + 1, 0),
        lambda f: z3.If(n > 0, f(n - 1) + f(n) + 1, 0),
        lambda f: z3.If(n > 0, z3.If(f(n - 1) == 0, 1, 0), 0),
        lambda f: z3.If(n > 0, f(n - 1 + 0 * f(n)), 0),
    ],
)
def test_every_branch_of_a_recursion_must_terminate(theory, body):
    with pytest.raises(ProofError):
        theory.define("f", [n], z3.IntSort(), body, n)


@pytest.mark.parametrize("measure", [None, n > 0])
def test_a_measure_must_be_an_integer(theory, measure):
    with pytest.raises(ProofError, match="need an integer"):
        theory.define("f", [n], z3.IntSort(), lambda f: z3.If(n > 0, f(0), 0), measure)


def test_a_function_cannot_be_defined_again_inside_its_own_body(theory):
    def build_body(_):
        inner = theory.define("f", [n], n.sort(), lambda _: z3.IntVal(0))
        theory.prove("zero", [n], [], inner(n) == 0)
        return n

    with pytest.raises(ProofError, match="f is defined twice"):
        theory.define("f", [n], n.sort(), build_body)
    with pytest.raises(ProofError, match="does not follow"):
        theory.prove("false", [n], [], theory.get_function("f")(n) == n, [theory.lemmas["zero"](n)])


@pytest.mark.parametrize("alias", ["f\0g", b"f"])
def test_a_function_cannot_be_defined_again_under_a_name_that_z3_normalises(theory, alias):
    theory.define("f", [n], n.sort(), lambda _: n)
    with pytest.raises(ProofError, match="Z3 changes the name"):
        theory.define(alias, [n], n.sort(), lambda _: z3.IntVal(0))


def test_a_lazy_citation_cannot_define_a_variable_of_the_lemma(theory):
    def iter_citations():
        yield theory.unfold(theory.define("n", [], n.sort(), lambda _: z3.IntVal(0))())

    with pytest.raises(ProofError, match="defined constant"):
        theory.prove("false", [n], [], n == 0, iter_citations())


def test_a_body_cannot_replace_the_parameters(theory):
    parameters = [n]

    def build_body(_):
        parameters[0] = m
        return m

    with pytest.raises(ProofError, match="m is not a variable"):
        theory.define("f", parameters, n.sort(), build_body)


def test_a_lemma_that_was_only_inserted_does_not_count_as_proved(theory):
    theory.lemmas["false"] = Lemma([n], z3.Implies(z3.And(True), n > 0))
    assert not theory.has_proved([], n > 0)


def declare_datatype(name, *constructors):
    """Each constructor is a name, or a tuple of a name and its `(accessor, sort)` fields."""
    datatype = z3.Datatype(name)
    for constructor in constructors:
        datatype.declare(*([constructor] if isinstance(constructor, str) else constructor))
    return datatype.create()


def prove_single_value(theory, sort):
    """The guard on `n` keeps a false instance from being a contradictory hypothesis."""
    x, y = z3.Consts("x y", sort)
    return theory.prove("single-value", [x, y, n], [n == 0], x == y)


def test_a_datatype_cannot_gain_a_constructor(theory):
    lemma = prove_single_value(theory, declare_datatype("Growing", "first"))
    larger = declare_datatype("Growing", "first", "second")
    for attempt in (
        lambda: theory.prove("false", [n], [], n != 0, [lemma(larger.first, larger.second, n)]),
        lambda: theory.has_proved([n == 0], lemma.statement.arg(1)),
        lambda: theory.define("f", [n], n.sort(), lambda _: n),
        lambda: theory.expand(n, Deadline()),
    ):
        with pytest.raises(ProofError, match="Growing was declared again"):
            attempt()


@pytest.mark.parametrize(
    "wrap_sort",
    [
        lambda sort: z3.ArraySort(z3.IntSort(), sort),
        lambda sort: declare_datatype("Wrapper", ("wrap", ("content", sort))),
    ],
    ids=["array", "datatype"],
)
def test_a_nested_datatype_cannot_gain_a_constructor(theory, wrap_sort):
    x = z3.Const("x", wrap_sort(declare_datatype("Nested", "first")))
    theory.prove("reflexive", [x], [], x == x)
    declare_datatype("Nested", "first", "second")
    with pytest.raises(ProofError, match="Nested was declared again"):
        theory.prove("true", [n], [], n >= n)


def test_a_constructor_of_an_earlier_declaration_is_rejected(theory):
    earlier = declare_datatype("Shrinking", "first", "second")
    lemma = prove_single_value(theory, declare_datatype("Shrinking", "first"))
    with pytest.raises(ProofError, match="declared again without second"):
        theory.prove("false", [n], [], n != 0, [lemma(earlier.first, earlier.second, n)])


def test_an_accessor_of_an_earlier_declaration_is_rejected(theory):
    earlier = declare_datatype("Record", ("record", ("size", z3.IntSort())))
    x = z3.Const("x", declare_datatype("Record", ("record", ("flag", z3.BoolSort()))))
    with pytest.raises(ProofError, match="declared again without size"):
        theory.prove("true", [x], [], earlier.size(x) >= earlier.size(x))


def test_an_identical_declaration_is_accepted(theory):
    lemma = prove_single_value(theory, declare_datatype("Stable", "only"))
    redeclared = declare_datatype("Stable", "only")
    x = z3.Const("x", redeclared)
    theory.prove("instance", [x], [], x == redeclared.only, [lemma(x, redeclared.only, 0)])
    assert theory.has_proved([], x == redeclared.only)


def test_a_sort_that_is_not_admitted_cannot_be_nested_in_an_array(theory):
    array = z3.Array("array", z3.RealSort(), z3.IntSort())
    with pytest.raises(ProofError, match="sort Real"):
        theory.prove("true", [array], [], array == array)
