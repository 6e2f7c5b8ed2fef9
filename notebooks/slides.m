// Two strong variables for one object, and a loop.
void draw(id photo);
int again(void);

void slide_show(id photo) {
  id shown = photo;
  do draw(shown);
  while (again());
}
