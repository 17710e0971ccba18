# Attaches a plain R version of a package, if there is one, and over it the first of the real
# `packages` that is installed.
attach_port <- function(packages, stand_in = character()) {
  if (length(stand_in) > 0) {
    place <- attach(NULL, name = "r_reference")
    for (file in stand_in) eval(parse(file, encoding = "UTF-8"), place)
  }
  installed <- Filter(function(name) nzchar(system.file(package = name)), packages)
  if (length(installed) == 0 && length(stand_in) > 0) return(invisible())
  package <- c(installed, packages)[1]
  if (length(stand_in) > 0 && paste0("package:", package) %in% search()) {
    detach(paste0("package:", package), character.only = TRUE)
  }
  library(package, character.only = TRUE, warn.conflicts = FALSE)
}
