# The recorder of hypernets-py. It needs only base R.
#
#   source("recorder.R")   # First. Then run the analysis, or source() it.
#
# Each outermost call to a ported function is then saved in calls.rds, with its data, its result
# and the random state. To name another file, first set options(hypernets_py.recording = "FILE").
# It is written as the calls end. `hypernets-py verify calls.rds` checks it without R.
local(envir = new.env(parent = baseenv()), {
  # hypernets-py puts the ported functions and the recorder's parts here.

  # A package that is being installed must not be built around the wrappers.
  if (is.null(getOption("hypernets_py.recorder")) && !nzchar(Sys.getenv("R_INSTALL_PKG"))) start()
  invisible()
})
