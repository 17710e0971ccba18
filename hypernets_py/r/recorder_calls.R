# What happens as a call, a statement or the session begins and ends.

FAILED <- new.env()
NO_RETURN <- "it did not return in R, as after an error"
wrappers <- list()
running <- NULL # The outermost call, or one among its arguments.
paused <- FALSE
is_busy <- FALSE # Whether a statement that made a call has yet to finish.
quit_status <- NULL
pid <- Sys.getpid()
# Other processes only leave word of their calls, in this file.
elsewhere <- Sys.getenv("HYPERNETS_PY_ELSEWHERE")
is_worker <- nzchar(elsewhere)
if (!is_worker) elsewhere <- tempfile()

random_state <- function() globalenv()$.Random.seed

# R's only way to copy bindings without forcing them. The public form wants a namespace.
copy_promises <- function(names, from, to) .Internal(importIntoEnv(to, names, from, names))

# Whether the function in frame `number` was called by the running one, not by its arguments.
is_inner <- function(number) {
  if (is.null(running) || running$is_forcing) return(FALSE)
  if (running$form$sees_all) return(TRUE)
  parents <- sys.parents()
  while (number > running$number && parents[number] < number) {
    # A method has the parent of its generic.
    if (identical(sys.frame(number)$.Generic, running$port$r_name)) return(TRUE)
    number <- parents[number]
  }
  number == running$number
}

# What follows from the words of a call alone. The calls of a loop share it.
read_form <- function(port, words) {
  named <- port$formals[!words$is_missing]
  dots <- as.list(words$dots)[-1]
  slots <- c(named, sprintf("..%d", seq_along(dots)))
  expressions <- c(as.list(words$expressions)[-1][!words$is_missing], dots)
  is_empty <- vapply(expressions, identical, NA, quote(expr = ))
  is_lazy <- vapply(expressions, is.language, NA) & !is_empty
  is_watched <- is_lazy & !port$is_generic & !slots %in% port$quoted
  texts <- vector("list", length(slots))
  texts[is_lazy] <- lapply(expressions[is_lazy], function(code) {
    if (is.name(code)) as.character(code) else deparse(code, nlines = 1L)
  })
  list(
    words = words, dots = dots, n_named = length(named), kept = c(named, if (length(dots)) "..."),
    names = c(named, if (is.null(names(dots))) character(length(dots)) else names(dots)),
    symbols = lapply(slots, as.name), slots = slots, texts = texts, watched = which(is_watched),
    is_used = unname(!is_empty & !is_watched), sees_all = all(is_watched == is_lazy)
  )
}

# No argument is forced here: the order in which R does that decides the random numbers that
# each one gets. The promises are set aside, and others that report back take their place.
enter <- function(port, is_missing, expressions, dots) {
  number <- sys.nframe() - 1L
  if (paused) return(NULL)
  if (!is.null(running)) note_lost_calls(number - 1L)
  if (is_inner(number)) return(NULL)
  frame <- parent.frame()
  words <- list(is_missing = is_missing, expressions = expressions, dots = dots)
  if (!identical(words, port$form$words)) port$form <- read_form(port, words)
  form <- port$form
  call <- as.environment(list(
    port = port, form = form, number = number, frame = frame, outer = running, exit = 0L,
    is_forcing = FALSE, is_used = form$is_used, promises = new.env(FALSE), problem = ""
  ))
  copy_promises(form$kept, frame, call$promises)
  dots <- form$dots
  for (i in form$watched) {
    watched <- as.call(list(force_argument, call, i))
    if (i > form$n_named) {
      dots[[i - form$n_named]] <- watched
    } else {
      do.call(delayedAssign, list(form$slots[i], watched, baseenv(), frame))
    }
  }
  if (length(dots) && !port$is_generic) {
    copy_promises("...", do.call(function(...) environment(), dots), frame)
  }
  call$place <- place_of(port$r_name, sys.call(number), number)
  paused <<- TRUE
  call$was_unseeded <- is.null(random_state())
  if (call$was_unseeded) set.seed(NULL) # As the first draw would.
  paused <<- FALSE
  call$at_entry <- call$before <- random_state()
  is_busy <<- TRUE
  running <<- call
}

force_argument <- function(call, i) {
  state <- random_state()
  was_forcing <- call$is_forcing
  call$is_forcing <- TRUE
  on.exit(call$is_forcing <- was_forcing)
  value <- eval(call$form$symbols[[i]], call$promises)
  call$is_used[i] <- TRUE
  if (!identical(state, random_state())) {
    if (identical(state, call$before) && is.null(call$reseeded)) {
      call$before <- random_state()
    } else {
      call$problem <- "an argument drew random numbers after the function had begun to"
    }
  }
  value
}

leave <- function(call, result, exit) {
  if (is.null(call) || call$exit != exit) return()
  call$exit <- -1L
  running <<- call$outer
  after <- random_state()
  paused <<- TRUE
  on.exit(paused <<- FALSE)
  entry <- c(list(kind = "call", name = call$port$name, r_name = call$port$r_name), call$place)
  if (is_worker || Sys.getpid() != pid) {
    word <- paste(entry$name, entry$r_name, entry$line, paste0(entry$file, "\n"), sep = "\t")
    if (dir.exists(dirname(elsewhere))) cat(word, file = elsewhere, append = TRUE)
  } else {
    add_entry(c(entry, if (identical(result, FAILED)) {
      list(problem = if (nzchar(call$problem)) call$problem else NO_RETURN)
    } else {
      tryCatch(details(call, result, after), error = function(error) {
        list(problem = paste("it could not be recorded:", conditionMessage(error)))
      })
    }))
    flush_after_call()
  }
  if (call$was_unseeded && identical(after, call$at_entry)) rm(".Random.seed", envir = globalenv())
}

# Another function can clear a call's on.exit. Later calls must not then pass for its inner ones.
note_lost_calls <- function(depth) {
  while (!is.null(call <- running)) {
    if (call$number <= depth && identical(sys.frame(call$number), call$frame)) break
    call$problem <- "its end was not seen, as after quit() or a cleared on.exit"
    leave(call, FAILED, call$exit)
  }
}

details <- function(call, result, after) {
  form <- call$form
  arguments <- list()
  for (i in seq_along(form$slots)[call$is_used]) {
    value <- eval(form$symbols[[i]], call$promises)
    argument <- list(name = form$names[i], text = form$texts[[i]])
    if (is.function(value)) {
      argument$method <- c(names(wrappers)[vapply(wrappers, identical, NA, value)], "")[1]
    } else {
      argument$value <- store(value)
    }
    arguments[[length(arguments) + 1L]] <- argument
  }
  port <- call$port
  view <- port$view(result)
  stored <- store(result)
  has_drawn <- !is.null(call$reseeded) || !identical(call$before, after)
  list(
    package = port$package, package_version = port$version, arguments = arguments,
    result = stored, view = if (identical(view, result)) stored else store(view),
    before = if (has_drawn) store(call$before), after = if (has_drawn) store(after),
    reseeded = call$reseeded, problem = call$problem
  )
}

collect_from_workers <- function() {
  if (!file.exists(elsewhere) || !file.rename(elsewhere, taken <- tempfile())) return()
  for (word in strsplit(readLines(taken), "\t", fixed = TRUE)) {
    is_placed <- word[3] != "NA"
    add_entry(list(
      kind = "call", name = word[1], r_name = word[2], file = if (is_placed) word[4] else script,
      line = if (is_placed) as.integer(word[3]) else outline(script)$lines[statement],
      problem = "it ran in a parallel worker"
    ))
  }
}

after_statement <- function(expression, ...) {
  note_lost_calls(0L)
  collect_from_workers()
  if (length(pending)) flush_entries()
  n_recent <<- 0L
  statements <- outline(script)$statements
  if (statement <= length(statements) && !identical(statements[[statement]], expression)) {
    # The script may have sourced the recorder after some statements of its own.
    found <- which(vapply(statements, identical, NA, expression))
    statement <<- c(found[found > statement], statement)[1]
  }
  statement <<- statement + 1L
  is_busy <<- FALSE
  TRUE
}

at_exit <- function(...) {
  if (Sys.getpid() != pid) return()
  note_lost_calls(0L)
  collect_from_workers()
  known <- outline(script)
  is_cut_short <- is_busy || statement <= length(known$lines) || nzchar(script) && !length(known)
  problem <- if (is.null(quit_status)) {
    if (is_cut_short && !interactive()) paste("R stopped:", trimws(geterrmessage()))
  } else if (quit_status != 0) {
    paste("R quit with status", quit_status)
  }
  add_entry(list(kind = "end", problem = problem, line = known$lines[statement]))
  flush_entries()
}
