"""Generate an unpredictable prime, modulo which two large numbers can be compared."""

from random import SystemRandom

PRIME_BITS = 80

# No composite number below 3.3 * 10^24, which is above 2^81, passes the test with all these bases
# (Sorenson and Webster, "Strong pseudoprimes to twelve prime bases", 2017).
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)


def generate_random_prime() -> int:
    """Return a uniformly random prime of `PRIME_BITS` bits. No seed affects the choice."""
    rng = SystemRandom()
    while True:
        candidate = rng.randrange(2 ** (PRIME_BITS - 1), 2**PRIME_BITS)
        if is_prime(candidate):
            return candidate


def is_prime(number: int) -> bool:
    """Return whether `number` passes the Miller-Rabin test, which is exact below 2^81.

    Write number - 1 as d * 2^s with d odd. Modulo a prime, base^(number - 1) is 1, and the only
    square roots of 1 are 1 and -1. So base^d is 1, or base^(d * 2^r) is -1 for some r below s.

    >>> [number for number in range(40, 60) if is_prime(number)]
    [41, 43, 47, 53, 59]
    """
    if number < 2 or any(number % base == 0 for base in _BASES):
        return number in _BASES
    odd_part, exponent_of_two = number - 1, 0
    while odd_part % 2 == 0:
        odd_part, exponent_of_two = odd_part // 2, exponent_of_two + 1
    exponents = [odd_part * 2**squarings for squarings in range(exponent_of_two)]
    return all(
        pow(base, odd_part, number) == 1
        or any(pow(base, exponent, number) == number - 1 for exponent in exponents)
        for base in _BASES
    )
