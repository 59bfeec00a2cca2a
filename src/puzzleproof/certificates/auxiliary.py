"""Check premises about a certificate's auxiliary variables.

Each auxiliary variable is defined as "at least k of the literals of a group G are true". A group
holds only literals of smaller variables, so the definitions are not circular. Every solution of the
puzzle therefore extends to exactly one value of each auxiliary variable, and a clause that follows
from the definitions excludes no solution.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache, partial

from puzzleproof.certificates.evidence import AuxiliaryVariable
from puzzleproof.certificates.lrat import Clause
from puzzleproof.core.errors import CertificateError

Group = frozenset[int]

_BACKWARD, _FORWARD = -1, 1


class AuxiliaryDefinitions(dict[int, tuple[int, Group]]):
    """A mapping from each auxiliary variable to its lower bound k and its group G.

    Variables 1 to `puzzle_variable_count` are the puzzle's, and `rule_clauses` are the clauses
    that its rules state. A missing, repeated or circular definition raises `CertificateError`.
    """

    def __init__(
        self,
        auxiliary_variables: Iterable[AuxiliaryVariable],
        puzzle_variable_count: int,
        rule_clauses: Set[Clause] = frozenset(),
    ) -> None:
        ordered_members: dict[Group, Sequence[int]] = {}
        self._follow_implications = cache(
            partial(_follow_implications, rule_clauses, ordered_members)
        )
        self._are_disjoint_subsets = cache(_are_disjoint_subsets)
        previous_members, group, max_member_variable = None, Group(), 0
        for variable, lower_bound, members in auxiliary_variables:
            if members is not previous_members:  # The outputs of one counter share their group.
                previous_members, group = members, frozenset(members)
                ordered_members[group] = members
                max_member_variable = max(map(abs, group), default=0)
                if len(group) != len(members) or 0 in group:
                    raise CertificateError(
                        f"the group of auxiliary variable {variable} repeats a literal or holds 0"
                    )
            if variable <= puzzle_variable_count or variable in self:
                raise CertificateError(f"variable {variable} has two definitions")
            if max_member_variable >= variable:
                raise CertificateError(
                    f"auxiliary variable {variable} is defined by itself or a later variable: "
                    f"its group holds variable {max_member_variable}"
                )
            self[variable] = lower_bound, group
        groups = {group for _, group in self.values()}
        for variable in {*map(abs, group) for group in groups}:
            if variable > puzzle_variable_count and variable not in self:
                raise CertificateError(f"variable {variable} has no definition")

    def implies_clause(self, clause: Clause) -> bool:
        """Return whether `clause` follows from the definition of its largest variable.

        Let that definition be "at least k of G", and assume that every literal of `clause` is
        false. Each of the other literals must then give one of these facts about G:

        - A member of G is true, or is false. So are the members that it forces by a rule's clause.
        - "At least j of S" is true, so at least j members of the subgroup S are true.
        - "At least j of S" is false, so at least |S| - j + 1 members of S are false.

        If the subgroups are disjoint subsets of G, and single members count only outside them, then
        no member is counted twice, and the sums are lower bounds for all of G. The clause holds if
        the largest variable is assumed false although k members are true, or is assumed true
        although fewer than k members can be true.
        """
        largest_literal = max(clause, key=abs)
        if abs(largest_literal) not in self:
            return False
        lower_bound, group = self[abs(largest_literal)]
        true_count = false_count = 0
        subgroups, true_members, false_members = [], Group(), Group()
        for literal in clause - {largest_literal}:
            if -literal in group:
                true_members |= self._follow_implications(group, -literal, _BACKWARD)
            elif literal in group:
                false_members |= self._follow_implications(group, literal, _FORWARD)
            elif abs(literal) in self:
                subgroup_bound, subgroup = self[abs(literal)]
                subgroups.append(subgroup)
                if literal < 0:
                    true_count += subgroup_bound
                else:
                    false_count += len(subgroup) - subgroup_bound + 1
            else:
                return False
        if largest_literal > 0:
            true_count += len(true_members.difference(*subgroups))
            is_contradicted = true_count >= lower_bound
        else:
            false_count += len(false_members.difference(*subgroups))
            is_contradicted = len(group) - false_count < lower_bound
        return is_contradicted and self._are_disjoint_subsets(group, *subgroups)


def _follow_implications(
    rule_clauses: Set[Clause],
    ordered_members: Mapping[Group, Sequence[int]],
    group: Group,
    member: int,
    direction: int,
) -> Group:
    """Return `member` and the consecutive members of `group` whose value it forces.

    The walk continues while `rule_clauses` state that the later of two neighbours implies the
    earlier one. So the members in the `_BACKWARD` direction are true if `member` is true, and those
    in the `_FORWARD` direction are false if `member` is false.
    """
    members = ordered_members[group]
    forced, index = [member], members.index(member) + direction
    while 0 <= index < len(members):
        # In either direction, this is the clause "not the later member, or the earlier member".
        implication = Clause((direction * forced[-1], -direction * members[index]))
        if implication not in rule_clauses:
            break
        forced.append(members[index])
        index += direction
    return Group(forced)


def _are_disjoint_subsets(group: Group, *subgroups: Group) -> bool:
    union = Group().union(*subgroups)
    return union <= group and len(union) == sum(map(len, subgroups))
