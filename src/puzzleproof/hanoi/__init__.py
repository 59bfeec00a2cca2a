"""The Tower of Hanoi: prove that a plan or a number of moves is optimal."""
