# What `record` has R run before the script and the recorder, in place of the user's profile.
local({
  own <- Sys.getenv("HYPERNETS_PY_PROFILE")
  own <- Filter(file.exists, if (nzchar(own)) own else c(".Rprofile", "~/.Rprofile"))
  if (length(own) > 0) source(own[1], print.eval = TRUE)

  # Each stand-in is the source of a package. R loads one once it has the record of an installation.
  library <- Sys.getenv("HYPERNETS_PY_STAND_INS")
  for (folder in list.dirs(library, recursive = FALSE)) {
    if (dir.exists(file.path(folder, "Meta"))) next
    if (length(find.package(basename(folder), quiet = TRUE)) > 0) {
      unlink(folder, recursive = TRUE)
      next
    }
    built <- list(R = getRversion(), Platform = "", Date = "", OStype = .Platform$OS.type)
    record <- list(DESCRIPTION = read.dcf(file.path(folder, "DESCRIPTION"))[1, ], Built = built)
    dir.create(file.path(folder, "Meta"))
    saveRDS(structure(record, class = "packageDescription2"), file.path(folder, "Meta/package.rds"))
  }
  if (length(dir(library)) > 0) .libPaths(c(.libPaths(), library))
})
