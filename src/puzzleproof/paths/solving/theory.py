"""The theory of grid paths for every size and set of blocked cells, proved in the kernel.

The blocked cells are the first k entries of the arrays `xs` and `ys`. Any finite set can be listed
in ascending order. Products use the opaque `Mul`, so that only the ring identities need non-linear
arithmetic. The names of the functions and variables appear in the exported proofs:

    F(k), P(k)                k! and 2^k
    B(x, y)                   the number of paths to the cell x,y, by the recurrence, if k is 0
    Sorted(xs, ys, k)         the blocked cells are in ascending order
    Blocked(xs, ys, k, x, y)  the cell x,y is blocked
    N(xs, ys, k, x, y)        the number of paths to x,y, by the recurrence
    S(xs, ys, k, x, y)        B(x, y) minus, for each blocked cell, the paths that visit it first
    T(xs, ys, k, m, x, y)     the signed term of the subset of blocked cells whose bitset is m
    Sum(xs, ys, k, m, x, y)   the sum of T over the bitsets below m
"""

from z3 import And, Array, BoolSort, If, Ints, IntSort, Or

from puzzleproof.core.deadline import Deadline
from puzzleproof.solvers.kernel import Conclusions, Theory
from puzzleproof.solvers.smt import Term

a, b, c, f, g, k, m, x, y = Ints("a b c f g k m x y")
xs, ys = Array("xs", IntSort(), IntSort()), Array("ys", IntSort(), IntSort())
j = k - 1
ox, oy = xs[j], ys[j]
"""The last of the k blocked cells."""


def build_theory(deadline: Deadline) -> Theory:
    """Prove the lemmas that relate the recurrence to the binomial and to inclusion-exclusion."""
    theory = Theory("paths", deadline)
    _prove_ring_identities(theory)
    _prove_binomial(theory)
    _prove_first_blocked_cell_formula(theory)
    _prove_subset_formula(theory)
    return theory


def state_conclusions(theory: Theory) -> Conclusions:
    """Return the statements behind each phrase of the theorem, written apart from the proofs."""
    Mul, B, F, P = map(theory.get_function, ("Mul", "B", "F", "P"))
    Sorted, N, S, Sum = map(theory.get_function, ("Sorted", "N", "S", "Sum"))
    count = N(xs, ys, k, x, y)
    return {
        "the binomial": [
            ([k <= 0], count == B(x, y)),
            ([x >= 0, y >= 0], Mul(B(x, y), Mul(F(x), F(y))) == F(x + y)),
            ([], F(k) >= 1),
        ],
        "inclusion-exclusion": [
            ([Sorted(xs, ys, k)], count == S(xs, ys, k, x, y)),
            ([Sorted(xs, ys, k)], count == Sum(xs, ys, k, P(k), x, y)),
        ],
    }


def _build_recurrence_case(is_blocked: Term, left: Term, above: Term) -> Term:
    return If(Or(x < 0, y < 0, is_blocked), 0, If(And(x == 0, y == 0), 1, left + above))


def _prove_ring_identities(theory: Theory) -> None:
    Mul = theory.define("Mul", [a, b], IntSort(), lambda _: a * b, opaque=True)

    def prove_identity(name: str, variables: list[Term], goal: Term, *hypotheses: Term) -> None:
        products, stack = [], [goal]
        while stack:
            subterm = stack.pop()
            stack += subterm.children()
            if subterm.decl().eq(Mul):
                products.append(theory.unfold(subterm))
        theory.prove(name, variables, hypotheses, goal, products)

    prove_identity(
        "units", [a], And(Mul(a, 0) == 0, Mul(0, a) == 0, Mul(a, 1) == a, Mul(1, a) == a)
    )
    prove_identity("left-sum", [a, b, c], Mul(a + b, c) == Mul(a, c) + Mul(b, c))
    prove_identity("right-sum", [a, b, c], Mul(a, b + c) == Mul(a, b) + Mul(a, c))
    prove_identity("product-positive", [a, b], Mul(a, b) >= 1, a >= 1, b >= 1)
    prove_identity(
        "left-factor", [a, x, f, g], Mul(a, Mul(Mul(x, f), g)) == Mul(x, Mul(a, Mul(f, g)))
    )
    prove_identity(
        "right-factor", [a, y, f, g], Mul(a, Mul(f, Mul(y, g))) == Mul(y, Mul(a, Mul(f, g)))
    )


def _prove_binomial(theory: Theory) -> None:
    Mul, lemma = theory.get_function("Mul"), theory.lemmas
    B = theory.define(
        "B",
        [x, y],
        IntSort(),
        lambda B: _build_recurrence_case(False, B(x - 1, y), B(x, y - 1)),
        x + y,
    )
    F = theory.define("F", [k], IntSort(), lambda F: If(k <= 0, 1, Mul(k, F(j))), k)
    theory.prove(
        "factorial-positive", [k], [], F(k) >= 1, [lemma["product-positive"](k, F(j))], (k, [[j]])
    )
    edges = theory.prove(
        "edges",
        [k],
        [k >= 0],
        And(B(k, 0) == 1, B(0, k) == 1),
        [theory.unfold(B(k, -1)), theory.unfold(B(-1, k))],
        (k, [[j]]),
    )
    left, above, factorials = B(x - 1, y), B(x, y - 1), Mul(F(x), F(y))
    theory.prove(
        "binomial",
        [x, y],
        [x >= 0, y >= 0],
        Mul(B(x, y), factorials) == F(x + y),
        [
            *(edges(side) for side in (x, y)),
            *(lemma["units"](term) for term in (F(x), F(y), factorials)),
            lemma["left-sum"](left, above, factorials),
            lemma["left-factor"](left, x, F(x - 1), F(y)),
            lemma["right-factor"](above, y, F(x), F(y - 1)),
            lemma["left-sum"](x, y, F(x + y - 1)),
        ],
        (x + y, [[x - 1, y], [x, y - 1]]),
    )


def _prove_first_blocked_cell_formula(theory: Theory) -> None:
    """Prove that blocking one more cell subtracts the paths through it, so `N` equals `S`."""
    Mul, B, lemma = theory.get_function("Mul"), theory.get_function("B"), theory.lemmas

    def is_before(px: Term, py: Term) -> Term:
        return Or(px < ox, And(px == ox, py < oy))

    in_order = And(ox >= 0, oy >= 0, Or(k == 1, is_before(xs[j - 1], ys[j - 1])))
    Sorted = theory.define(
        "Sorted",
        [xs, ys, k],
        BoolSort(),
        lambda f: If(k <= 0, True, And(in_order, f(xs, ys, j))),
        k,
    )
    arguments = [xs, ys, k, x, y]
    Blocked = theory.define(
        "Blocked",
        arguments,
        BoolSort(),
        lambda f: If(k <= 0, False, Or(And(x == ox, y == oy), f(xs, ys, j, x, y))),
        k,
    )
    N = theory.define(
        "N",
        arguments,
        IntSort(),
        lambda N: _build_recurrence_case(
            Blocked(*arguments), N(xs, ys, k, x - 1, y), N(xs, ys, k, x, y - 1)
        ),
        x + y,
    )
    without_last, to_last = [xs, ys, j, x, y], [xs, ys, j, ox, oy]
    predecessor_induction = x + y, [[xs, ys, k, x - 1, y], [xs, ys, k, x, y - 1]]
    earlier_cells_sort_lower = theory.prove(
        "earlier-cells-sort-lower",
        arguments,
        [Sorted(xs, ys, k), Blocked(*without_last)],
        is_before(x, y),
        induction=(k, [without_last]),
    )
    theory.prove(
        "none-blocked",
        arguments,
        [k <= 0],
        N(*arguments) == B(x, y),
        [theory.unfold(Blocked(*arguments))],
        predecessor_induction,
    )
    paths_from_last = B(x - ox - 1, y - oy), B(x - ox, y - oy - 1)
    theory.prove(
        "one-more-blocked",
        arguments,
        [k >= 1, Sorted(xs, ys, k)],
        N(*arguments) == N(*without_last) - Mul(N(*to_last), B(x - ox, y - oy)),
        [
            *map(theory.unfold, (Blocked(*arguments), *paths_from_last)),
            earlier_cells_sort_lower(*arguments),
            lemma["units"](N(*to_last)),
            lemma["right-sum"](N(*to_last), *paths_from_last),
        ],
        predecessor_induction,
    )
    S = theory.define(
        "S",
        arguments,
        IntSort(),
        lambda S: If(k <= 0, B(x, y), S(*without_last) - Mul(S(*to_last), B(x - ox, y - oy))),
        k,
    )
    theory.prove(
        "first-blocked-cell-formula",
        arguments,
        [Sorted(xs, ys, k)],
        N(*arguments) == S(*arguments),
        [lemma["none-blocked"](*arguments), lemma["one-more-blocked"](*arguments)],
        (k, [without_last, to_last]),
    )


def _prove_subset_formula(theory: Theory) -> None:
    """Prove that `N` is the sum of the signed terms of all subsets of the blocked cells."""
    Mul, B, Sorted, N, S = map(theory.get_function, ("Mul", "B", "Sorted", "N", "S"))
    lemma, paths_from_last = theory.lemmas, B(x - ox, y - oy)
    P = theory.define("P", [k], IntSort(), lambda P: If(k <= 0, 1, 2 * P(j)), k)
    power_positive = theory.prove("power-positive", [k], [], P(k) >= 1, induction=(k, [[j]]))

    def get_arguments(blocked_count: Term, bitset: Term, px: Term = x, py: Term = y) -> list[Term]:
        return [xs, ys, blocked_count, bitset, px, py]

    T = theory.define(
        "T",
        get_arguments(k, m),
        IntSort(),
        lambda T: If(
            k <= 0,
            B(x, y),
            If(
                m < P(j),
                T(*get_arguments(j, m)),
                -Mul(T(*get_arguments(j, m - P(j), ox, oy)), paths_from_last),
            ),
        ),
        k,
    )
    Sum = theory.define(
        "Sum",
        get_arguments(k, m),
        IntSort(),
        lambda Sum: If(m <= 0, 0, Sum(*get_arguments(k, m - 1)) + T(*get_arguments(k, m - 1))),
        m,
    )
    subsets_without_last = theory.prove(
        "subsets-without-the-last",
        get_arguments(k, m),
        [k >= 1, m <= P(j)],
        Sum(*get_arguments(k, m)) == Sum(*get_arguments(j, m)),
        [theory.unfold(T(*get_arguments(k, m - 1)))],
        (m, [get_arguments(k, m - 1)]),
    )
    subsets_with_last = theory.prove(
        "subsets-with-the-last",
        get_arguments(k, m),
        [k >= 1, m >= 0],
        Sum(*get_arguments(k, P(j) + m))
        == Sum(*get_arguments(k, P(j))) - Mul(Sum(*get_arguments(j, m, ox, oy)), paths_from_last),
        [
            power_positive(j),
            theory.unfold(T(*get_arguments(k, P(j) + m - 1))),
            lemma["units"](paths_from_last),
            lemma["left-sum"](
                Sum(*get_arguments(j, m - 1, ox, oy)),
                T(*get_arguments(j, m - 1, ox, oy)),
                paths_from_last,
            ),
        ],
        (m, [get_arguments(k, m - 1)]),
    )
    arguments = [xs, ys, k, x, y]
    all_subsets = theory.prove(
        "sum-over-subsets",
        arguments,
        [],
        Sum(*get_arguments(k, P(k))) == S(*arguments),
        [
            *map(theory.unfold, (Sum(*get_arguments(k, 0)), T(*get_arguments(k, 0)))),
            power_positive(j),
            subsets_without_last(*get_arguments(k, P(j))),
            subsets_with_last(*get_arguments(k, P(j))),
        ],
        (k, [[xs, ys, j, x, y], [xs, ys, j, ox, oy]]),
    )
    theory.prove(
        "inclusion-exclusion",
        arguments,
        [Sorted(xs, ys, k)],
        N(*arguments) == Sum(*get_arguments(k, P(k))),
        [all_subsets(*arguments), lemma["first-blocked-cell-formula"](*arguments)],
    )
