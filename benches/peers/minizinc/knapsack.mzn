array[int] of int: weight;
array[int] of int: value;
int: capacity;
array[index_set(weight)] of var 0..1: take;
constraint sum(i in index_set(weight))(weight[i] * take[i]) <= capacity;
var int: goal;
constraint goal = sum(i in index_set(weight))(value[i] * take[i]);
solve maximize goal;
