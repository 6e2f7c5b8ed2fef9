// greeter.sil: swiftc -parse-as-library -emit-silgen -g -Xllvm -sil-print-debuginfo
final class Person {}

func greet(_ person: Person) {}

func greetTwice(_ person: Person) {
  let hello = { greet(person) }
  hello()
  hello()
}

func greeter(_ person: Person) -> () -> Void {
  return { greet(person) }
}
