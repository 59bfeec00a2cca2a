"""The formats that hold only pencil puzzles, such as puzz.link and Penpa+ links."""
