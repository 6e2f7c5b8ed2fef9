// backup.sil: swiftc -parse-as-library -emit-silgen -g -Xllvm -sil-print-debuginfo
final class File {}

func lock() {}
func unlock() {}
func copy(_ from: File, _ to: File) throws {}

func backUp(_ isNeeded: Bool) throws {
  let source = File()
  lock()
  defer { unlock() }
  guard isNeeded else { return }
  let target = File()
  try copy(source, target)
}
