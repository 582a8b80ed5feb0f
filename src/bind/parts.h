/* The parts of the library: PART(x) stands for open_x(). */
PART(objects)
PART(messages)
PART(terminal)
PART(files)
PART(frames)
PART(matrices)
PART(shapes)
