array[int, int] of int: machine;
array[int, int] of int: duration;
set of int: Job = index_set_1of2(machine);
int: steps = card(index_set_2of2(machine));
array[Job, 1..steps] of var 0..sum(duration): start;
constraint forall(j in Job, k in 1..steps - 1)(start[j, k] + duration[j, k] <= start[j, k + 1]);
constraint forall(i, j in Job where i < j, k, l in 1..steps where machine[i, k] = machine[j, l])(
  start[i, k] + duration[i, k] <= start[j, l] \/ start[j, l] + duration[j, l] <= start[i, k]);
var int: goal;
constraint goal = max(j in Job)(start[j, steps] + duration[j, steps]);
solve minimize goal;
