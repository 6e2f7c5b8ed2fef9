// Structs, tuples, owned and inout parameters. Swift 6.2 made the SIL, which leaves out the types of operands.
final class Handle {
  let number: Int
  init(_ number: Int) { self.number = number }
  deinit { print(-number) }
}
struct Pair { var first: Handle; var second: Handle? }

func swapped(_ pair: Pair) -> Pair {
  guard let second = pair.second else { return pair }
  return Pair(first: second, second: pair.first)
}
func close(_ handle: __owned Handle) { print(handle.number) }
func open(_ number: Int) -> (Handle, Handle) { (Handle(number), Handle(number + 1)) }
func complete(_ pair: inout Pair) { pair.second = Handle(pair.first.number * 10) }

func main() {
  let (one, two) = open(1)
  var pair = Pair(first: one, second: nil)
  complete(&pair)
  close(two)
  pair.first = swapped(pair).first
  print(0)
}
main()
