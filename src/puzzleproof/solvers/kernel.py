"""A small kernel for proofs by induction, in which each step is one quantifier-free Z3 query.

There are no axioms. A query may assume only instances of definitions that terminate, instances of
lemmas already proved, and induction hypotheses guarded by a measure that is non-negative and
smaller. Terms are built from listed operators and sorts alone, since others can hide a recursion or
a coercion. A name keeps one meaning: a function is defined once, and a datatype must keep the
constructors that it had on first use. So whatever the kernel admits holds for all values of its
variables.

>>> theory, n = Theory("demo", Deadline()), z3.Int("n")
>>> twice = theory.define("twice", [n], z3.IntSort(), lambda f: z3.If(n <= 0, 0, f(n - 1) + 2), n)
>>> even = theory.prove("even", [n], [n >= 0], twice(n) == 2 * n, induction=(n, [[n - 1]]))
>>> [obligation.name for obligation in theory.obligations]
['twice-terminates', 'even']
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import z3

from puzzleproof.core.deadline import Deadline
from puzzleproof.core.errors import SelfCheckError
from puzzleproof.solvers.smt import Term, create_term_solver, is_satisfiable

type Arguments = Sequence[Term | int]

_ALLOWED_SORTS = {z3.Z3_BOOL_SORT, z3.Z3_INT_SORT, z3.Z3_ARRAY_SORT, z3.Z3_DATATYPE_SORT}
_ALLOWED_OPERATORS = {
    *(z3.Z3_OP_TRUE, z3.Z3_OP_FALSE, z3.Z3_OP_NOT, z3.Z3_OP_AND, z3.Z3_OP_OR, z3.Z3_OP_IMPLIES),
    *(z3.Z3_OP_EQ, z3.Z3_OP_DISTINCT, z3.Z3_OP_ITE),
    *(z3.Z3_OP_ANUM, z3.Z3_OP_ADD, z3.Z3_OP_SUB, z3.Z3_OP_UMINUS, z3.Z3_OP_MUL),
    *(z3.Z3_OP_LE, z3.Z3_OP_LT, z3.Z3_OP_GE, z3.Z3_OP_GT),
    *(z3.Z3_OP_SELECT, z3.Z3_OP_DT_CONSTRUCTOR, z3.Z3_OP_DT_ACCESSOR),
}


class ProofError(SelfCheckError):
    """The kernel rejects a definition or a lemma."""


class Obligation(NamedTuple):
    """The query whether `goal` follows from `hypotheses`."""

    name: str
    hypotheses: list[Term]
    goal: Term

    def to_smtlib(self) -> str:
        """Return a standard query that is unsatisfiable exactly when the obligation holds."""
        solver = create_term_solver()
        solver.add(*self.hypotheses, z3.Not(self.goal))
        body = solver.to_smt2().split("(set-info :status unknown)\n")[1]
        return f"; {self.name}\n(set-logic ALL)\n(set-info :status unsat)\n{body}"


@dataclass(frozen=True, eq=False)
class Lemma:
    """A statement that holds for all values of `variables`. Call it to cite an instance."""

    variables: Sequence[Term]
    statement: Term

    def __call__(self, *arguments: Term | int) -> Citation:
        """Return a citation of the lemma at `arguments`."""
        return self, arguments


type Citation = tuple[Lemma, Arguments]

type Conclusions = dict[str, list[tuple[list[Term], Term]]]
"""Maps each phrase of a theorem to the hypotheses and the goal of each lemma that it asserts."""


class Theory:
    """Definitions and the lemmas proved about them. `deadline` limits `define` and `prove`."""

    def __init__(self, name: str, deadline: Deadline) -> None:
        self.name = name
        self._deadline = deadline
        self.obligations: list[Obligation] = []
        self.lemmas: dict[str, Lemma] = {}
        self._definitions: dict[str, tuple[Term, Lemma]] = {}
        self._opaque_names: set[str] = set()
        self._admitted_lemmas: set[Lemma] = set()
        self._sorts: dict[int, tuple[Term, dict[int, Term]]] = {}
        """By Z3 id, each sort in use and the result of `_get_datatype_symbols` on first use."""

    def define(
        self,
        name: str,
        parameters: Sequence[Term],
        sort: Term,
        build_body: Callable[[Term], Term],
        measure: Term | None = None,
        opaque: bool = False,
    ) -> Term:
        """Define and return the function `name`, whose body is `build_body(function)`.

        Every recursive call must decrease `measure` and keep it non-negative, so the recursion
        terminates and the defining equation is consistent. With `opaque`, the definition is
        unfolded only where a proof cites it.
        """
        parameters = tuple(parameters)
        function = z3.Function(name, *(parameter.sort() for parameter in parameters), sort)
        if function.name() != name:
            raise ProofError(f"Z3 changes the name {name!r} to {function.name()!r}")
        # `build_body` can change this theory, so every check of its state comes after the call.
        body = build_body(function)
        self._check_datatypes_unchanged()
        if name in self._definitions:
            raise ProofError(f"{name} is defined twice")
        if not z3.is_expr(body) or not body.sort().eq(sort):
            raise ProofError(f"the body of {name} is not a term of sort {sort}")
        self._validate_term(body, parameters, function)
        if recursive_calls := list(_iter_recursive_calls(body, function, [])):
            conditions = [
                z3.Implies(
                    z3.And(True, *guards),
                    self._build_decrease_condition(measure, parameters, arguments),
                )
                for guards, arguments in recursive_calls
            ]
            self._prove_obligation(Obligation(f"{name}-terminates", [], z3.And(True, *conditions)))
        equation = Lemma(parameters, function(*parameters) == body)
        self._definitions[name] = function, equation
        self._admitted_lemmas.add(equation)
        if opaque:
            self._opaque_names.add(name)
        return function

    def unfold(self, call: Term) -> Citation:
        """Return a citation of the defining equation of a function at `call`."""
        _, equation = self._definitions[call.decl().name()]
        return equation, call.children()

    def prove(
        self,
        name: str,
        variables: Sequence[Term],
        premises: Sequence[Term],
        goal: Term,
        citations: Iterable[Citation] = (),
        induction: tuple[Term, Iterable[Arguments]] | None = None,
    ) -> Lemma:
        """Prove `premises ⇒ goal` for all values of `variables`, and return it as a lemma.

        The proof may assume `citations`, and one unfolding of each call in the statement that is
        not opaque. `induction` is a measure and the arguments of each induction hypothesis. A
        hypothesis applies only where the measure is non-negative and smaller, so the induction is
        well-founded.
        """
        # A lazy iterable can change this theory, so all are consumed before the first check.
        citations = [(cited_lemma, tuple(arguments)) for cited_lemma, arguments in citations]
        if induction:
            induction = induction[0], list(map(tuple, induction[1]))
        variables, premises = tuple(variables), tuple(premises)
        self._check_datatypes_unchanged()
        if name in self.lemmas:
            raise ProofError(f"{name} is proved twice")
        lemma = Lemma(variables, z3.Implies(z3.And(True, *premises), goal))
        calls = self._validate_term(lemma.statement, variables)
        unfolded = [
            self.unfold(call) for call in calls if call.decl().name() not in self._opaque_names
        ]
        hypotheses = list(premises)
        for cited_lemma, arguments in [*unfolded, *citations]:
            if cited_lemma not in self._admitted_lemmas:
                raise ProofError(f"{name} cites a lemma that has not been proved")
            self._check_arguments(arguments, variables)
            hypotheses.append(
                _instantiate_term(cited_lemma.statement, cited_lemma.variables, arguments)
            )
        if induction:
            for arguments in induction[1]:
                self._check_arguments(arguments, variables)
                decreases = self._build_decrease_condition(induction[0], variables, arguments)
                hypotheses.append(
                    z3.Implies(decreases, _instantiate_term(lemma.statement, variables, arguments))
                )
        self._prove_obligation(Obligation(name, hypotheses, goal))
        self._admitted_lemmas.add(lemma)
        self.lemmas[name] = lemma
        return lemma

    def has_proved(self, premises: Sequence[Term], goal: Term) -> bool:
        """Return whether some proved lemma states exactly `premises ⇒ goal`."""
        statement = z3.Implies(z3.And(True, *premises), goal)
        self._check_datatypes_unchanged()
        lemmas = self._admitted_lemmas.intersection(self.lemmas.values())
        return any(lemma.statement.eq(statement) for lemma in lemmas)

    def expand(self, term: Term, deadline: Deadline) -> Term:
        """Unfold `term`, whose recursion must be over numerals, until no defined call remains."""
        self._check_datatypes_unchanged()
        bodies = []
        for function, equation in self._definitions.values():
            placeholders = [
                z3.Var(index, parameter.sort())
                for index, parameter in enumerate(equation.variables)
            ]
            equality = _instantiate_term(equation.statement, equation.variables, placeholders)
            # Z3 may swap the two sides of an equation.
            body = next(
                side for side in equality.children() if not side.eq(function(*placeholders))
            )
            bodies.append((function, body))
        while not (expanded := z3.simplify(z3.substitute_funs(term, *bodies))).eq(term):
            deadline.check_expiry()
            term = expanded
        return term

    def get_function(self, name: str) -> Term:
        """Return the function that was defined as `name`."""
        if name not in self._definitions:
            raise ProofError(f"{name} is not defined")
        return self._definitions[name][0]

    def _build_decrease_condition(
        self, measure: Term, variables: Sequence[Term], arguments: Arguments
    ) -> Term:
        """Return the term "`measure` at `arguments` is non-negative and less than `measure`"."""
        if measure is None or not z3.is_int(measure):
            raise ProofError(f"measure is {measure}, but recursion and induction need an integer")
        self._validate_term(measure, variables)
        new_measure = _instantiate_term(measure, variables, arguments)
        return z3.And(new_measure >= 0, new_measure < measure)

    def _check_arguments(self, arguments: Arguments, variables: Sequence[Term]) -> None:
        for argument in filter(z3.is_expr, arguments):
            self._validate_term(argument, variables)

    def _validate_term(
        self, term: Term, variables: Sequence[Term], new_function: Term = None
    ) -> list[Term]:
        """Validate `term`, and return its calls of defined functions.

        `term` may contain only `variables`, the listed operators, defined functions, and the
        `new_function` that is being defined.
        """
        variable_ids = {variable.get_id() for variable in variables}
        if len(variable_ids) < len(variables) or not all(map(_is_variable, variables)):
            raise ProofError(f"the variables {list(variables)} must be distinct constants")
        for variable in variables:
            if self._is_defined(variable.decl()):
                raise ProofError(f"the defined constant {variable} cannot be a variable")
        calls = []
        for subterm in collect_subterms(term):
            if not z3.is_app(subterm):
                raise ProofError("quantifiers are not admitted")
            symbol = subterm.decl()
            self._register_sort(subterm.sort())
            if symbol.kind() == z3.Z3_OP_DT_CONSTRUCTOR:
                self._check_datatype_symbol(symbol, symbol.range())
            elif symbol.kind() == z3.Z3_OP_DT_ACCESSOR:
                self._check_datatype_symbol(symbol, symbol.domain(0))
            if symbol.kind() in _ALLOWED_OPERATORS or subterm.get_id() in variable_ids:
                continue
            if self._is_defined(symbol):
                calls.append(subterm)
            elif new_function is None or not symbol.eq(new_function):
                raise ProofError(f"{symbol.name()} is not a variable, a listed operator or defined")
        return calls

    def _register_sort(self, sort: Term) -> None:
        """Validate and record `sort`, and every sort that its values can contain."""
        new_sorts: dict[int, tuple[Term, dict[int, Term]]] = {}
        stack = [sort]
        while stack:
            sort = stack.pop()
            if sort.get_id() in self._sorts or sort.get_id() in new_sorts:
                continue
            if sort.kind() not in _ALLOWED_SORTS:
                raise ProofError(f"the sort {sort} is not admitted")
            symbols = _get_datatype_symbols(sort)
            new_sorts[sort.get_id()] = sort, symbols
            stack += (symbol.range() for symbol in symbols.values())
            if sort.kind() == z3.Z3_ARRAY_SORT:
                index_count = z3.Z3_get_array_arity(sort.ctx_ref(), sort.ast)
                stack += (*map(sort.domain_n, range(index_count)), sort.range())
        self._sorts |= new_sorts

    def _check_datatype_symbol(self, symbol: Term, datatype: Term) -> None:
        """Reject a constructor or accessor that belongs to an earlier declaration."""
        self._register_sort(datatype)
        _, known_symbols = self._sorts[datatype.get_id()]
        if symbol.get_id() not in known_symbols:
            raise ProofError(f"the datatype {datatype} was declared again without {symbol.name()}")

    def _check_datatypes_unchanged(self) -> None:
        """Reject a datatype that has other constructors than it had on first use.

        Z3 identifies a datatype by name, so a second declaration changes existing terms.
        """
        for sort, symbols in self._sorts.values():
            if list(_get_datatype_symbols(sort)) != list(symbols):
                raise ProofError(f"the datatype {sort} was declared again with other constructors")

    def _is_defined(self, symbol: Term) -> bool:
        return symbol.name() in self._definitions and symbol.eq(self.get_function(symbol.name()))

    def _prove_obligation(self, obligation: Obligation) -> None:
        """Record `obligation` if its hypotheses are consistent and imply its goal, or raise."""
        solver = create_term_solver()
        solver.add(*obligation.hypotheses)
        if not is_satisfiable(solver, self._deadline):
            raise ProofError(f"the hypotheses of {obligation.name} contradict each other")
        solver.add(z3.Not(obligation.goal))
        if is_satisfiable(solver, self._deadline):
            raise ProofError(f"{obligation.name} does not follow from its hypotheses")
        self.obligations.append(obligation)


def _is_variable(term: Term) -> bool:
    return bool(z3.is_const(term) and term.decl().kind() == z3.Z3_OP_UNINTERPRETED)


def _get_datatype_symbols(sort: Term) -> dict[int, Term]:
    """Return the current constructors and accessors of `sort`, by Z3 id."""
    if sort.kind() != z3.Z3_DATATYPE_SORT:
        return {}
    symbols = []
    for index in range(sort.num_constructors()):
        constructor = sort.constructor(index)
        symbols.append(constructor)
        symbols += (sort.accessor(index, field) for field in range(constructor.arity()))
    return {symbol.get_id(): symbol for symbol in symbols}


def _instantiate_term(term: Term, variables: Sequence[Term], arguments: Arguments) -> Term:
    """Return `term` with `arguments` substituted for `variables`."""
    values = [z3.IntVal(value) if isinstance(value, int) else value for value in arguments]
    if [value.sort() for value in values] != [variable.sort() for variable in variables]:
        raise ProofError(
            f"the arguments {values} do not match the variables {list(variables)} "
            "in number and sort"
        )
    return z3.substitute(term, *zip(variables, values, strict=True))


def collect_subterms(term: Term) -> Iterable[Term]:
    """Return `term` and each distinct term inside it."""
    subterm_by_id, stack = {}, [term]
    while stack:
        subterm = stack.pop()
        if subterm.get_id() not in subterm_by_id:
            subterm_by_id[subterm.get_id()] = subterm
            stack += subterm.children()
    return subterm_by_id.values()


def _iter_recursive_calls(
    term: Term, function: Term, guards: list[Term]
) -> Iterator[tuple[list[Term], Arguments]]:
    """Yield the `If` conditions that guard each call of `function`, and its arguments."""
    children = term.children()
    if term.decl().eq(function):
        _reject_recursive_calls(children, function)
        yield guards, children
    elif z3.is_app_of(term, z3.Z3_OP_ITE):
        condition, then_branch, else_branch = children
        _reject_recursive_calls([condition], function)
        yield from _iter_recursive_calls(then_branch, function, [*guards, condition])
        yield from _iter_recursive_calls(else_branch, function, [*guards, z3.Not(condition)])
    else:
        for child in children:
            yield from _iter_recursive_calls(child, function, guards)


def _reject_recursive_calls(terms: Sequence[Term], function: Term) -> None:
    """Reject a call of `function` in `terms`, because its termination proof would depend on it."""
    if any(next(_iter_recursive_calls(term, function, []), None) for term in terms):
        raise ProofError(f"{function.name()} calls itself inside a condition or an argument")
