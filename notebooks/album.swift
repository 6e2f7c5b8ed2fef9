// album.sil: swiftc -parse-as-library -emit-silgen -g -Xllvm -sil-print-debuginfo
final class Photo {}

final class Album {
  var cover: Photo
  init(cover: Photo) { self.cover = cover }
}

func draw(_ photo: Photo) {}

func show(_ photo: Photo) {
  let shown = photo
  draw(shown)
}

func choose(_ photo: Photo, for album: Album) {
  album.cover = photo
}

func preview(_ album: Album) {
  draw(album.cover)
}
