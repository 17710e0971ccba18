# Computes the stages of an analysis for `verify`. Each is saved when it is done, beside the job.
local({
  folder <- Sys.getenv("HYPERNETS_PY_JOB")
  job <- readRDS(file.path(folder, "job.rds"))
  keep <- function(value, name) {
    saveRDS(value, file.path(folder, "part"), compress = FALSE)
    file.rename(file.path(folder, "part"), file.path(folder, paste0(name, ".rds")))
  }
  place <- list2env(job$values, parent = globalenv())
  evaluate <- function(code) eval(parse(text = code, encoding = "UTF-8"), place)

  about <- function() {
    home <- environmentName(topenv(environment(get(job$name, place, mode = "function"))))
    is_added <- function(name) !identical(packageDescription(name)$Priority, "base")
    loaded <- sort(Filter(is_added, loadedNamespaces()))
    libraries <- c(extSoftVersion()[c("ICU", "BLAS")], LAPACK = La_version())
    versions <- c(
      R = as.character(getRversion()), "R's platform" = R.version$platform,
      vapply(loaded, function(name) packageDescription(name)$Version, ""),
      setNames(basename(libraries), paste("R's", names(libraries)))[nzchar(libraries)]
    )
    list(package = if (home %in% loadedNamespaces()) home else "", versions = versions)
  }

  tryCatch(
    {
      evaluate(job$attach)
      keep(about(), "about")
      # Each variable is computed when a stage first needs it, so an error falls in that stage.
      for (name in names(job$steps)) {
        do.call(delayedAssign, list(name, str2lang(job$steps[[name]]), place, place))
      }
      evaluate(job$setup)
      for (stage in seq_along(job$stages)) keep(lapply(job$stages[[stage]], evaluate), stage)
      keep(modifyList(about(), list(package = NULL)), "loaded")
    },
    error = function(error) keep(c(conditionMessage(error), class(error)), "error")
  )
  invisible()
})
