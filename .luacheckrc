std = "lua54"
max_line_length = false -- StyLua sets the width
