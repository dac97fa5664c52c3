include "alldifferent.mzn";
array[1..3] of var 1..9: top;
array[1..3] of var 1..9: tens;
array[1..3] of var 1..9: ones;
array[1..3] of var int: under = [10 * tens[k] + ones[k] | k in 1..3];
constraint alldifferent(top ++ tens ++ ones);
constraint sum(k in 1..3)(top[k] * product(j in 1..3 where j != k)(under[j])) = product(under);
