% The plain model, for clingo: n discs, at most `steps` moves, and idle steps allowed.
disc(1..n). peg(a;b;c). time(0..steps).

1 { on(T,D,P) : peg(P) } 1 :- time(T), disc(D).
{ moves(T,D) : disc(D) } 1 :- time(T), T < steps.

:- on(T,D,P), not on(T+1,D,P), not moves(T,D), T < steps.
:- on(T+1,D,P), not on(T,D,P), not moves(T,D), time(T).
:- moves(T,D), on(T,D,P), on(T+1,D,P).
:- moves(T,D), on(U,D,P), on(U,E,P), E < D, U = T..T+1.

:- disc(D), not on(0,D,a).
:- disc(D), not on(steps,D,c).
#show.
