var 0..20000: x;
var 0..20000: y;
constraint y * y - x * x = 100000000;
