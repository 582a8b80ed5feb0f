# Writes R values as a Lua module under tests/expected. Run these scripts from the project's root.

lua_scalars <- function(x) {
  text <- if (is.character(x)) {
    encodeString(x, quote = '"')
  } else if (is.logical(x)) {
    tolower(x)
  } else {
    sub("Inf", "math.huge", sprintf("%.15g", x))
  }
  ifelse(is.na(x), "0 / 0", text)
}

# A named list is a table of fields, a matrix a list of rows, and any other list or vector a list.
# A vector of length one is a scalar, unless it is wrapped in I().
lua_value <- function(x) {
  if (is.null(x)) {
    return("nil")
  }
  if (is.factor(x)) {
    x <- as.character(x)
  }
  if (is.matrix(x)) {
    x <- lapply(seq_len(nrow(x)), function(i) I(unname(x[i, ])))
  }
  if (!is.list(x) && length(x) == 1 && !inherits(x, "AsIs")) {
    return(lua_scalars(x))
  }
  items <- if (is.list(x)) vapply(x, lua_value, "") else lua_scalars(x)
  if (is.list(x) && !is.null(names(x))) {
    plain <- grepl("^[A-Za-z_][A-Za-z0-9_]*$", names(x))
    items <- paste(ifelse(plain, names(x), sprintf("[%s]", lua_scalars(names(x)))), "=", items)
  }
  paste0("{ ", paste(items, collapse = ", "), " }")
}

write_lua <- function(values, name) {
  dir.create("tests/expected", showWarnings = FALSE)
  entries <- sprintf(
    "    %s,",
    vapply(
      seq_along(values),
      function(i) {
        sub("^\\{ (.*) \\}$", "\\1", lua_value(as.list(values)[i]))
      },
      ""
    )
  )
  writeLines(
    c(
      sprintf("-- Made by scripts/expected/%s.R.", name),
      "-- stylua: ignore",
      "return {",
      entries,
      "}"
    ),
    sprintf("tests/expected/%s.lua", name)
  )
}

reference_path <- function(name) file.path(Sys.getenv("TENFOLD_REFERENCE_DATA"), name)
