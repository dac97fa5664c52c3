int: m; int: seats; int: steps;
array[0..steps] of var 0..m: good;
array[0..steps] of var 0..m: bad;
array[1..steps] of var 0..seats: good_aboard;
array[1..steps] of var 0..seats: bad_aboard;
predicate safe(var int: g, var int: b) = g = 0 \/ g >= b;
constraint good[0] = m /\ bad[0] = m /\ good[steps] = 0 /\ bad[steps] = 0;
constraint forall(t in 1..steps)(let { int: way = 1 - 2 * (t mod 2) } in
  good[t] = good[t - 1] + way * good_aboard[t] /\ bad[t] = bad[t - 1] + way * bad_aboard[t] /\
  good_aboard[t] + bad_aboard[t] in 1..seats /\ safe(good_aboard[t], bad_aboard[t]) /\
  safe(good[t], bad[t]) /\ safe(m - good[t], m - bad[t]));
solve satisfy;
