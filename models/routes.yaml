# Vans that deliver from a depot, each within its capacity, and to each stop within its hours.
#
#   $ cmodel solve models/routes.yaml | tail -1
#   Objective: 106, proved optimal.
name: Delivery routes
enums:
  Stop: {column: stops.name}
params:
  # The depot comes first. `due` is the latest start of a service, and for the depot the latest return.
  stops:
    key: name
    table: |
      name,demand,ready,due,service
      Depot,0,0,200,0
      Bakery,4,0,30,10
      Café,3,20,60,5
      Deli,5,0,90,10
      Hotel,6,40,120,15
      Inn,2,0,50,5
      Kiosk,3,60,150,5
  # In the order of the stops. It is the time of travel too.
  distance:
    - [0, 12, 19, 15, 21, 9, 14]
    - [12, 0, 8, 20, 32, 18, 25]
    - [19, 8, 0, 21, 38, 26, 33]
    - [15, 20, 21, 0, 24, 23, 25]
    - [21, 32, 38, 24, 0, 19, 11]
    - [9, 18, 26, 23, 19, 0, 9]
    - [14, 25, 33, 25, 11, 9, 0]
  capacity: 12
  vans: 3
  depot: Stop[1]
  customers: "[s for s in Stop if s != depot]"
variables:
  next: {shape: [Stop], domain: Stop}
define:
  "km(a, b)": distance[position(a), position(b)]
  load: along(next, depot, [stops.demand for p in Stop], 0)
  time: along(next, depot, [[wait + d for d in distance[position(p)]] for p in Stop for wait in [stops[p].service]], stops.ready)
  van: route_numbers(next, depot)
  visit: visit_numbers(next, depot)
constraints:
  - every stop is on a route: routes(next, depot)
  - there are {vans} van(s): count(next[s] == depot for s in customers) <= vans
  - the van to {s} carries at most {capacity}: all(load[s] <= capacity for s in customers)
  - "{s} is served by {stops[s].due}": all(time[s] <= stops[s].due for s in customers)
  - a van that ends at {s} is back by {stops[depot].due}:
      all(next[s] == depot -> time[s] + stops[s].service + km(s, depot) <= stops[depot].due for s in customers)
minimize: sum(km(s, next[s]) + km(depot, s) * (s not in next) for s in customers)
report:
  Routes:
    for: s in customers
    columns: {van: "van[s]", visit: "visit[s]", stop: s, time: "time[s]", load: "load[s]"}
    sort: [van, visit]
picture:
  map: {next: next, depot: depot, distance: distance}
