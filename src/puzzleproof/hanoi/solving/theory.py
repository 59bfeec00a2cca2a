"""The theory of three-peg Hanoi for every number of discs, proved in the induction kernel.

A state is a list of pegs with the largest disc first, and each function reads its first k entries.
One move lowers `Opt` by at most 1, so no plan is shorter. `Next` lowers it by 1, so one attains it.
The names of the functions and variables appear in the exported proofs:

    P(k)               2^k
    Tower(k, s, p)     every disc of the state s is on the peg p
    Clear(k, s, p)     no disc of s is on p
    Same(k, s, u)      the states s and u are equal
    Step(k, s, u)      one legal move leads from s to u
    Run(k, run, t)     each of run[1], ..., run[t] is one legal move from the state before it
    D(k, s, p)         the number of moves from s to the tower on p
    Opt(k, s, z)       the number of moves from s to the goal z
    Toward(k, s, p)    the state after the first move from s to the tower on p
    Next(k, s, z)      the state after the first move from s to z
    Walk(k, s, z, t)   the state after t applications of `Next`
    After(k, p, q, t)  the state after t moves of the recursive plan from p to q
"""

from itertools import product

from z3 import And, Array, BoolSort, Consts, Datatype, If, Ints, IntSort

from puzzleproof.core.deadline import Deadline
from puzzleproof.solvers.kernel import Conclusions, Theory
from puzzleproof.solvers.smt import Term


def _declare_datatypes() -> tuple[Term, Term]:
    peg, pegs = Datatype("Peg"), Datatype("Pegs")
    for name in "ABC":
        peg.declare(f"peg{name}")
    peg = peg.create()
    pegs.declare("none")
    pegs.declare("under", ("largest", peg), ("smaller", pegs))
    return peg, pegs.create()


Peg, Pegs = _declare_datatypes()
PEGS = A, B, C = Peg.pegA, Peg.pegB, Peg.pegC
head, tail, cons = Pegs.largest, Pegs.smaller, Pegs.under

k, t = Ints("k t")
s, u, z = Consts("s u z", Pegs)
p, q = Consts("p q", Peg)
run = Array("run", IntSort(), Pegs)
# The number of smaller discs, and the states s, u and z without their largest disc.
j, s1, u1, z1 = k - 1, tail(s), tail(u), tail(z)
# The peg of the largest disc in s, u and z.
a, b, c = head(s), head(u), head(z)


def get_third_peg(peg: Term, other_peg: Term) -> Term:
    """Return a term for the peg that is neither `peg` nor `other_peg`."""
    return If(And(peg != A, other_peg != A), A, If(And(peg != B, other_peg != B), B, C))


def build_theory(deadline: Deadline) -> Theory:
    """Prove the lemmas about the game, its lower and upper bounds, and the recursive plan."""
    theory = Theory("hanoi", deadline)
    _define_game(theory)
    _prove_tower_distance(theory)
    _prove_lower_bound(theory)
    _prove_upper_bound(theory)
    _prove_recursive_plan(theory)
    return theory


def state_conclusions(theory: Theory) -> Conclusions:
    """Return the statements behind each phrase of the theorem, written apart from the proofs."""
    P, Tower, Same, Step = map(theory.get_function, ("P", "Tower", "Same", "Step"))
    Opt, Run, Walk, After = map(theory.get_function, ("Opt", "Run", "Walk", "After"))
    lower_bound = [t >= 0, Run(k, run, t), Same(k, run[t], z)], t >= Opt(k, run[0], z)
    state = Walk(k, s, z, t)
    is_legal_step = If(t == 0, state == s, Step(k, Walk(k, s, z, t - 1), state))
    ends_at_optimum = (t == Opt(k, s, z)) == Same(k, state, z)
    return {
        "the recursive plan is legal": [
            ([p != q, t >= 0, t < P(k) - 1], Step(k, After(k, p, q, t), After(k, p, q, t + 1)))
        ],
        "takes 2^n - 1 moves": [
            ([], And(Tower(k, After(k, p, q, 0), p), Tower(k, After(k, p, q, P(k) - 1), q)))
        ],
        "none is shorter": [
            lower_bound,
            ([Tower(k, s, p), Tower(k, z, q), p != q], Opt(k, s, z) == P(k) - 1),
        ],
        "the formula gives the optimum from any start to any goal": [
            lower_bound,
            ([], And(Opt(k, s, z) >= 0, (Opt(k, s, z) == 0) == Same(k, s, z))),
            ([t >= 0, t <= Opt(k, s, z)], And(is_legal_step, ends_at_optimum)),
        ],
    }


def _define_game(theory: Theory) -> None:
    def define_for_all_discs(name: str, parameter: Term, condition: Term, argument: Term) -> Term:
        return theory.define(
            name,
            [k, s, parameter],
            BoolSort(),
            lambda f: If(k <= 0, True, And(condition, f(j, s1, argument))),
            k,
        )

    P = theory.define("P", [k], IntSort(), lambda f: If(k <= 0, 1, 2 * f(j)), k)
    Tower = define_for_all_discs("Tower", p, a == p, p)
    Clear = define_for_all_discs("Clear", p, a != p, p)
    Same = define_for_all_discs("Same", u, a == b, u1)
    largest_moves = And(Same(j, s1, u1), Clear(j, s1, a), Clear(j, s1, b))
    theory.define(
        "Step",
        [k, s, u],
        BoolSort(),
        lambda f: If(k <= 0, False, If(a == b, f(j, s1, u1), largest_moves)),
        k,
    )
    theory.prove("positive", [k], [], P(k) >= 1, induction=(k, [[j]]))
    theory.prove("reflexive", [k, s], [], Same(k, s, s), induction=(k, [[j, s1]]))
    theory.prove(
        "third-peg",
        [k, s, p, q],
        [p != q],
        And(Clear(k, s, p), Clear(k, s, q)) == Tower(k, s, get_third_peg(p, q)),
        induction=(k, [[j, s1, p, q]]),
    )
    theory.prove(
        "same-tower",
        [k, s, u, p],
        [Tower(k, s, p)],
        Same(k, s, u) == Tower(k, u, p),
        induction=(k, [[j, s1, u1, p]]),
    )


def _prove_tower_distance(theory: Theory) -> None:
    P, Tower, Step = map(theory.get_function, ("P", "Tower", "Step"))
    lemma = theory.lemmas
    D = theory.define(
        "D",
        [k, s, p],
        IntSort(),
        lambda f: If(k <= 0, 0, If(a == p, f(j, s1, p), P(j) + f(j, s1, get_third_peg(p, a)))),
        k,
    )
    theory.prove(
        "gathering-range",
        [k, s, p],
        [],
        And(D(k, s, p) >= 0, D(k, s, p) < P(k), (D(k, s, p) == 0) == Tower(k, s, p)),
        [lemma["positive"](j)],
        (k, [[j, s1, p], [j, s1, get_third_peg(p, a)]]),
    )
    theory.prove(
        "tower-cost",
        [k, s, p, q],
        [Tower(k, s, p)],
        D(k, s, q) == If(p == q, 0, P(k) - 1),
        induction=(k, [[j, s1, p, peg] for peg in PEGS]),
    )
    theory.prove(
        "gathering-step",
        [k, s, u, p],
        [Step(k, s, u)],
        D(k, s, p) <= D(k, u, p) + 1,
        _instantiate_largest_move_lemmas(theory),
        (k, [[j, s1, u1, peg] for peg in PEGS]),
    )


def _instantiate_largest_move_lemmas(theory: Theory) -> list[Term]:
    """Return the lemmas that put the other discs on the third peg when the largest one moves."""
    lemma, third_peg = theory.lemmas, get_third_peg(a, b)
    return [
        lemma["positive"](j),
        lemma["third-peg"](j, s1, a, b),
        lemma["same-tower"](j, s1, u1, third_peg),
        *(lemma["tower-cost"](j, state, third_peg, peg) for state, peg in product((s1, u1), PEGS)),
    ]


def _build_route_costs(theory: Theory) -> tuple[Term, Term]:
    """Return the cost from s to z if the largest disc moves once, and if it moves twice."""
    P, D, third_peg = theory.get_function("P"), theory.get_function("D"), get_third_peg(a, c)
    return D(j, s1, third_peg) + 1 + D(j, z1, third_peg), D(j, s1, c) + P(j) + 1 + D(j, z1, a)


def _instantiate_range_lemmas(theory: Theory, *states: Term) -> list[Term]:
    return [theory.lemmas["gathering-range"](j, *pair) for pair in product(states, PEGS)]


def _prove_lower_bound(theory: Theory) -> None:
    Tower, Same, Step, D = map(theory.get_function, ("Tower", "Same", "Step", "D"))
    lemma, (direct_cost, indirect_cost) = theory.lemmas, _build_route_costs(theory)
    Opt = theory.define(
        "Opt",
        [k, s, z],
        IntSort(),
        lambda f: If(
            k <= 0,
            0,
            If(a == c, f(j, s1, z1), If(direct_cost <= indirect_cost, direct_cost, indirect_cost)),
        ),
        k,
    )
    theory.prove(
        "optimum-range",
        [k, s, z],
        [],
        And(Opt(k, s, z) >= 0, (Opt(k, s, z) == 0) == Same(k, s, z)),
        _instantiate_range_lemmas(theory, s1, z1),
        (k, [[j, s1, z1]]),
    )
    theory.prove(
        "from-a-tower",
        [k, s, z, p],
        [Tower(k, s, p)],
        Opt(k, s, z) == D(k, z, p),
        [
            *_instantiate_range_lemmas(theory, z1),
            *(lemma["tower-cost"](j, s1, p, peg) for peg in PEGS),
        ],
        (k, [[j, s1, z1, p]]),
    )
    theory.prove(
        "optimum-step",
        [k, s, u, z],
        [Step(k, s, u)],
        Opt(k, s, z) <= Opt(k, u, z) + 1,
        [
            *_instantiate_largest_move_lemmas(theory),
            *_instantiate_range_lemmas(theory, z1),
            *(lemma["gathering-step"](j, s1, u1, peg) for peg in PEGS),
            *(lemma["from-a-tower"](j, state, z1, get_third_peg(a, b)) for state in (s1, u1)),
        ],
        (k, [[j, s1, u1, z1]]),
    )
    Run = theory.define(
        "Run",
        [k, run, t],
        BoolSort(),
        lambda f: If(t <= 0, True, And(f(k, run, t - 1), Step(k, run[t - 1], run[t]))),
        t,
    )
    theory.prove(
        "run-bound",
        [k, run, t, z],
        [t >= 0, Run(k, run, t)],
        Opt(k, run[0], z) <= Opt(k, run[t], z) + t,
        [lemma["optimum-step"](k, run[t - 1], run[t], z)],
        (t, [[k, run, t - 1, z]]),
    )
    theory.prove(
        "no-plan-is-shorter",
        [k, run, t, z],
        [t >= 0, Run(k, run, t), Same(k, run[t], z)],
        t >= Opt(k, run[0], z),
        [lemma["run-bound"](k, run, t, z), lemma["optimum-range"](k, run[t], z)],
    )
    theory.prove(
        "tower-optimum",
        [k, s, z, p, q],
        [Tower(k, s, p), Tower(k, z, q), p != q],
        Opt(k, s, z) == theory.get_function("P")(k) - 1,
        [lemma["from-a-tower"](k, s, z, p), lemma["tower-cost"](k, z, q, p)],
    )


def _prove_upper_bound(theory: Theory) -> None:
    Same, Step, D, Opt = map(theory.get_function, ("Same", "Step", "D", "Opt"))
    lemma, (direct_cost, indirect_cost) = theory.lemmas, _build_route_costs(theory)

    def build_next_state(toward: Term, target: Term) -> Term:
        """Move the largest disc to `target` if possible, or else move toward the third peg."""
        third_peg = get_third_peg(a, target)
        return If(D(j, s1, third_peg) == 0, cons(target, s1), cons(a, toward(j, s1, third_peg)))

    Toward = theory.define(
        "Toward",
        [k, s, p],
        Pegs,
        lambda f: If(k <= 0, s, If(a == p, cons(a, f(j, s1, p)), build_next_state(f, p))),
        k,
    )
    move_lemmas = [
        *_instantiate_range_lemmas(theory, s1),
        lemma["reflexive"](j, s1),
        *(lemma["third-peg"](j, s1, a, peg) for peg in PEGS),
        *(lemma["tower-cost"](j, s1, *pegs) for pegs in product(PEGS, repeat=2)),
    ]
    after = Toward(k, s, p)
    theory.prove(
        "gathering-progress",
        [k, s, p],
        [D(k, s, p) > 0],
        And(Step(k, s, after), D(k, after, p) == D(k, s, p) - 1),
        move_lemmas,
        (k, [[j, s1, peg] for peg in PEGS]),
    )
    next_if_misplaced = build_next_state(
        Toward, If(direct_cost <= indirect_cost, c, get_third_peg(a, c))
    )
    Next = theory.define(
        "Next",
        [k, s, z],
        Pegs,
        lambda f: If(k <= 0, s, If(a == c, cons(a, f(j, s1, z1)), next_if_misplaced)),
        k,
    )
    after = Next(k, s, z)
    theory.prove(
        "optimum-progress",
        [k, s, z],
        [Opt(k, s, z) > 0],
        And(Step(k, s, after), Opt(k, after, z) == Opt(k, s, z) - 1),
        [
            *move_lemmas,
            lemma["optimum-step"](k, s, after, z),
            lemma["from-a-tower"](j, s1, z1, get_third_peg(a, c)),
            *(lemma["gathering-progress"](j, s1, peg) for peg in PEGS),
        ],
        (k, [[j, s1, z1]]),
    )
    Walk = theory.define(
        "Walk", [k, s, z, t], Pegs, lambda f: If(t <= 0, s, Next(k, f(k, s, z, t - 1), z)), t
    )
    state, previous_state = Walk(k, s, z, t), Walk(k, s, z, t - 1)
    theory.prove(
        "walk-distance",
        [k, s, z, t],
        [t >= 0, t <= Opt(k, s, z)],
        Opt(k, state, z) == Opt(k, s, z) - t,
        [lemma["optimum-progress"](k, previous_state, z)],
        (t, [[k, s, z, t - 1]]),
    )
    theory.prove(
        "a-plan-attains-it",
        [k, s, z, t],
        [t >= 0, t <= Opt(k, s, z)],
        And(
            If(t == 0, state == s, Step(k, previous_state, state)),
            (t == Opt(k, s, z)) == Same(k, state, z),
        ),
        [
            *(lemma["walk-distance"](k, s, z, time) for time in (t, t - 1)),
            lemma["optimum-progress"](k, previous_state, z),
            lemma["optimum-range"](k, state, z),
        ],
    )


def _prove_recursive_plan(theory: Theory) -> None:
    P, Tower, Step = map(theory.get_function, ("P", "Tower", "Step"))
    lemma, third_peg = theory.lemmas, get_third_peg(p, q)
    After = theory.define(
        "After",
        [k, p, q, t],
        Pegs,
        lambda f: If(
            k <= 0,
            Pegs.none,
            If(t < P(j), cons(p, f(j, p, third_peg, t)), cons(q, f(j, third_peg, q, t - P(j)))),
        ),
        k,
    )
    ends = theory.prove(
        "recursive-plan-ends",
        [k, p, q],
        [],
        And(Tower(k, After(k, p, q, 0), p), Tower(k, After(k, p, q, P(k) - 1), q)),
        [lemma["positive"](j)],
        (k, [[j, p, third_peg], [j, third_peg, q]]),
    )
    before_largest_move, after_largest_move = (
        After(j, p, third_peg, P(j) - 1),
        After(j, third_peg, q, 0),
    )
    theory.prove(
        "recursive-plan-is-legal",
        [k, p, q, t],
        [p != q, t >= 0, t < P(k) - 1],
        Step(k, After(k, p, q, t), After(k, p, q, t + 1)),
        [
            ends(j, p, third_peg),
            ends(j, third_peg, q),
            lemma["third-peg"](j, before_largest_move, p, q),
            lemma["same-tower"](j, before_largest_move, after_largest_move, third_peg),
        ],
        (k, [[j, p, third_peg, t], [j, third_peg, q, t - P(j)]]),
    )
