load(G, B) :- G = 0..seats, B = 0..seats, 1 <= G + B <= seats, G * (G - B) >= 0.
safe(G, B) :- G = 0..m, B = 0..m, G * (G - B) >= 0, (m - G) * (B - G) >= 0.
left(0, m, m).
{ cross(T, G, B) : load(G, B) } = 1 :- T = 1..steps.
left(T, G2, B2) :- left(T - 1, G, B), cross(T, X, Y), W = 1 - 2 * (T \ 2), G2 = G + W * X, B2 = B + W * Y, safe(G2, B2).
:- not left(steps, 0, 0).
