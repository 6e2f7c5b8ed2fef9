// Each way in which a copy can be left.
class Book {
  var title = "é"
  var sequel: Book?
  func lend(to reader: Reader) { reader.current = self }
}
final class Novel: Book {}
final class Reader { var current: Book? }
struct Loan { let book: Book; let days: Int }
enum Missing: Error { case book(Book) }

func keep(_ book: __owned Book) {}
func look(_ book: Book) {}
func later(_ work: @escaping () -> Void) {}

func same(_ book: Book) -> Book {
  // The caller gets a reference of its own.
  return book
}

func onlyLooks(_ book: Book) {
  let alias = book
  look(alias)
}

func twice() {
  let book = Book()
  keep(book)
  look(book)
}

func last() {
  let book = Book()
  keep(book)
  print("done")
}

func everyDay(_ loan: Loan) {
  for _ in 0..<loan.days {
    /* é */ keep(loan.book)
  }
}

func remind(_ book: Book) {
  later { look(book) }
}

func has(_ book: Book?) -> Bool {
  if let book { look(book); return true }
  return false
}

func asBook(_ novel: Novel) { look(novel) }

func find(_ book: Book) throws { throw Missing.book(book) }

func both(_ a: Book, _ b: Book, first: Bool) -> [Book] {
  let chosen = first ? a : b
  return [chosen, b]
}
