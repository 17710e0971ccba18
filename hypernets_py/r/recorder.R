# The recorder of hypernets-py. It needs only base R.
#
#   source("recorder.R")   # First. Then run the analysis, or source() it.
#
# Each outermost call to a ported function is then saved in calls.rds, with its data, its result
# and the random state. To name another file, first set options(hypernets_py.recording = "FILE").
# The recording is whole after each call. `hypernets-py verify calls.rds` checks it without R.
local(envir = new.env(parent = baseenv()), {
  ports <- list() # Filled in by hypernets-py.

  # The journal ----------------------------------------------------------------------------------
  # It is an .rds file of one list of raw vectors, so an entry can be added at its end.

  FORMAT <- "hypernets-py recording"
  COUNT_AT <- 18 # The offset of the list's length.
  MOST_HELD <- 2^28 # Bytes of values kept in memory, to know them again.
  path <- getOption("hypernets_py.recording", "calls.rds")
  n_entries <- 0L
  pending <- list()
  held <- new.env()
  held_bytes <- 0

  add_entry <- function(entry) {
    bytes <- serialize(entry, NULL, xdr = FALSE, version = 2, refhook = function(x) "omitted")
    if (length(bytes) > .Machine$integer.max) stop("a value is larger than 2 GB")
    pending[[length(pending) + 1L]] <<- bytes
    n_entries <<- n_entries + 1L
  }

  flush_entries <- function() {
    journal <- file(path, "r+b")
    on.exit(close(journal))
    seek(journal, 0, "end", rw = "write")
    for (bytes in pending) {
      writeBin(c(24L, length(bytes)), journal, endian = "big") # 24 is the type of a raw vector.
      writeBin(bytes, journal)
    }
    pending <<- list()
    seek(journal, COUNT_AT, rw = "write") # Last, so that half an entry is never counted.
    writeBin(n_entries, journal, endian = "big")
  }

  # The number of the entry that holds a value.
  store <- function(value) {
    is_plain <- is.numeric(value) && !is.object(value) && length(value) > 2L
    key <- sprintf("%s %a", typeof(value), if (is_plain) sum(value[2:3], 0) else length(value) + 0)
    for (known in held[[key]]) if (identical(known$value, value)) return(known$number)
    number <- add_entry(list(kind = "value", value = value))
    bytes <- pending[[length(pending)]]
    if (held_bytes > MOST_HELD) {
      held <<- new.env()
      held_bytes <<- 0
    }
    held_bytes <<- held_bytes + length(bytes)
    if (isNamespaceLoaded("data.table")) { # It changes values in place, so keep a copy.
      value <- unserialize(bytes, refhook = function(x) emptyenv())$value
    }
    alike <- c(list(list(value = value, number = number)), held[[key]])
    held[[key]] <- alike[seq_len(min(length(alike), 16L))]
    number
  }

  begin_journal <- function() {
    if (file.exists(path) && !length(grepRaw(FORMAT, readBin(path, "raw", 200), fixed = TRUE))) {
      stop(path, " is not a recording. Name another file in options(hypernets_py.recording = ).")
    }
    writeBin(serialize(list(), NULL, version = 2), path)
    path <<- normalizePath(path) # The script may change the folder.
    add_entry(list(
      kind = FORMAT, version = 1L, script = script, R = as.character(getRversion()),
      platform = R.version$platform, locale = Sys.getlocale()
    ))
    flush_entries()
  }

  # Places in the script -------------------------------------------------------------------------

  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  script <- gsub("~+~", " ", c(script, "")[1], fixed = TRUE) # How Rscript passes a space.
  statement <- 1L
  outlines <- new.env()

  # The statements of a file, their first lines, and each mention of a ported function.
  outline <- function(file) {
    key <- paste0("file ", file)
    if (is.null(outlines[[key]])) {
      outlines[[key]] <- tryCatch(suppressWarnings(read_outline(file)), error = function(e) list())
    }
    outlines[[key]]
  }

  read_outline <- function(file) {
    stopifnot(file.size(file) > 0) # A pipe can be read only once.
    before <- options(keep.parse.data = TRUE)
    on.exit(options(before))
    parsed <- parse(file, keep.source = TRUE)
    lines <- vapply(attr(parsed, "srcref"), `[`, 0L, 1L)
    statements <- parse(file, keep.source = FALSE)
    tokens <- utils::getParseData(parsed)
    wanted <- unlist(lapply(ports, `[[`, "functions"))
    rows <- which(tokens$terminal & gsub("[\"'`]", "", tokens$text) %in% wanted)
    sites <- lapply(rows, function(row) {
      site <- read_site(tokens, row)
      top <- tokens$id[row]
      while ((above <- tokens$parent[tokens$id == top]) > 0) top <- above
      site$statement <- match(top, tokens$id[tokens$parent == 0 & !tokens$terminal])
      whole <- statements[[site$statement]]
      site$owner <- if (is.call(whole) && length(whole) == 3L) all.names(whole[[2]])[1] else ""
      site
    })
    by_name <- split(sites, gsub("[\"'`]", "", tokens$text[rows]))
    list(statements = statements, lines = lines, sites = by_name)
  }

  read_site <- function(tokens, row) {
    parent <- function(id) tokens$parent[tokens$id == id]
    parts <- function(id) tokens[tokens$parent == id & id > 0 & tokens$token != "COMMENT", ]
    code <- function(id) {
      text <- paste0("(", utils::getParseText(tokens, id), ")")
      tryCatch(parse(text = text, keep.source = FALSE)[[1]][[2]], error = function(e) NULL)
    }
    id <- tokens$parent[row]
    is_called <- tokens$token[row] == "SYMBOL_FUNCTION_CALL"
    if (is_called) id <- parent(id)
    call <- code(id)
    around <- parts(parent(id))
    if (nrow(around) == 3L && around$id[3] == id && around$text[2] %in% c("|>", "%>%")) {
      id <- parent(id)
      if (around$text[2] == "|>") call <- code(id)
      around <- parts(parent(id))
    } else if (!is_called && nrow(around) > 3L && all.names(code(around$id[1]))[1] %in% "do.call") {
      id <- parent(id)
      around <- parts(parent(id))
    }
    side <- c(LEFT_ASSIGN = 1L, EQ_ASSIGN = 1L, RIGHT_ASSIGN = 3L)[around$token[2]]
    target <- if (!is.na(side) && around$id[side] != id) all.vars(code(around$id[side]))
    list(line = tokens$line1[row], call = call, target = c(target, "")[1])
  }

  # Without source references, a call is known by its text and by what is running.
  place_of <- function(name, call, number) {
    file <- script
    current <- statement
    callers <- character(number - 1L)
    for (i in seq_along(callers)) {
      head <- sys.call(i)[[1]]
      if (is.name(head)) callers[i] <- as.character(head)
      if (callers[i] == "source" && is.character(sourced <- sys.frame(i)$ofile)) {
        file <- sourced
        current <- c(sys.frame(i)$i, 0L)[1]
      }
    }
    known <- outline(file)
    best <- list(line = c(known$lines[current], NA)[1], target = "")
    most <- 0
    piped <- if (length(call) > 1L && identical(call[[2]], quote(.))) call[-2]
    for (site in known$sites[[name]]) {
      is_same <- identical(site$call, call) || !is.null(piped) && identical(site$call, piped)
      score <- 4 * is_same + 2 * (site$statement == current) + site$owner %in% callers
      if (score > most) {
        best <- site
        most <- score
      }
    }
    list(file = file, line = best$line, target = best$target)
  }

  # Calls ----------------------------------------------------------------------------------------

  FAILED <- new.env()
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
    if (running$sees_all) return(TRUE)
    parents <- sys.parents()
    while (number > running$number && parents[number] < number) {
      # A method has the parent of its generic.
      if (identical(sys.frame(number)$.Generic, running$port$r_name)) return(TRUE)
      number <- parents[number]
    }
    number == running$number
  }

  # No argument is forced here: the order in which R does that decides the random numbers that
  # each one gets. The promises are set aside, and others that report back take their place.
  enter <- function(port, is_missing, expressions, dots) {
    number <- sys.nframe() - 1L
    if (paused || is_inner(number)) return(NULL)
    frame <- parent.frame()
    call <- list2env(list(
      port = port, number = number, outer = running, is_forcing = FALSE, sees_all = TRUE,
      promises = new.env(parent = baseenv()), unused = character(), exit = 0L, problem = ""
    ))
    named <- port$formals[!is_missing]
    dots <- as.list(dots)[-1]
    call$slots <- c(named, sprintf("..%d", seq_along(dots)))
    call$names <- c(named, if (is.null(names(dots))) character(length(dots)) else names(dots))
    call$expressions <- c(as.list(expressions)[-1][!is_missing], dots)
    kept <- c(named, if (length(dots)) "...")
    copy_promises(kept, frame, call$promises)
    is_empty <- vapply(call$expressions, identical, NA, quote(expr = ))
    call$unused <- call$slots[is_empty]
    for (i in which(vapply(call$expressions, is.language, NA) & !is_empty)) {
      slot <- call$slots[i]
      if (port$is_generic || slot %in% port$quoted) {
        call$sees_all <- FALSE
        next
      }
      call$unused <- c(call$unused, slot)
      watched <- as.call(list(force_argument, call, slot))
      if (i > length(named)) dots[[i - length(named)]] <- watched
      if (i <= length(named)) do.call(delayedAssign, list(slot, watched, baseenv(), frame))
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

  force_argument <- function(call, slot) {
    state <- random_state()
    was_forcing <- call$is_forcing
    call$is_forcing <- TRUE
    on.exit(call$is_forcing <- was_forcing)
    value <- eval(as.name(slot), call$promises)
    call$unused <- call$unused[call$unused != slot]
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
        list(problem = "it did not return in R, as after an error")
      } else {
        tryCatch(details(call, result, after), error = function(error) {
          list(problem = paste("it could not be recorded:", conditionMessage(error)))
        })
      }))
      flush_entries()
    }
    if (call$was_unseeded && identical(after, call$at_entry)) rm(".Random.seed", envir = globalenv())
  }

  details <- function(call, result, after) {
    arguments <- lapply(which(!call$slots %in% call$unused), function(i) {
      value <- eval(as.name(call$slots[i]), call$promises)
      code <- call$expressions[[i]]
      text <- if (is.name(code)) as.character(code) else if (is.call(code)) deparse(code, nlines = 1L)
      argument <- list(name = call$names[i], text = text)
      if (!is.function(value)) return(c(argument, value = store(value)))
      is_it <- vapply(wrappers, identical, NA, value)
      c(argument, method = c(names(wrappers)[is_it], "")[1])
    })
    port <- call$port
    list(
      package = port$package, package_version = port$version, arguments = arguments,
      result = store(result), view = store(port$view(result)), problem = call$problem,
      before = store(call$before), after = if (!is.null(after)) store(after),
      reseeded = call$reseeded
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
    flush_entries()
  }

  after_statement <- function(expression, ...) {
    collect_from_workers()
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

  # Wrapping -------------------------------------------------------------------------------------

  # `f` with some statements before its own. Its byte code is kept, as compiling anew is slow.
  preceded <- function(f, statements, code = .Internal(bodyCode(f))) {
    whole <- as.call(c(as.name("{"), statements, list(code)))
    `attributes<-`(as.function(c(formals(f), whole), environment(f)), attributes(f))
  }

  wrapper <- function(f, port) {
    words <- all.names(body(f))
    port$formals <- setdiff(as.character(names(formals(f))), "...")
    port$is_generic <- "UseMethod" %in% words
    port$quoted <- words[which(words == "substitute") + 1L]
    symbols <- lapply(port$formals, as.name)
    entering <- as.call(list(
      enter, list2env(port), as.call(c(c, list(logical()), lapply(symbols, function(s) call("missing", s)))),
      call("substitute", as.call(c(quote(list), symbols))),
      if ("..." %in% names(formals(f))) quote(substitute(list(...))) else quote(NULL)
    ))
    n_exits <- 0L
    leaving <- function() {
      bquote(on.exit(.(leave)(.recorded, returnValue(.(FAILED)), .(n_exits)), add = TRUE))
    }
    statements <- list(call("<-", quote(.recorded), entering), leaving())
    if (!"on.exit" %in% words) return(preceded(f, statements))
    # The function's own on.exit may drop ours, and must run before it.
    renewed <- function(code) {
      if (identical(code[[1]], quote(on.exit))) {
        n_exits <<- n_exits + 1L
        return(call("{", code, bquote(if (!is.null(.recorded)) .recorded$exit <- .(n_exits)), leaving()))
      }
      if (is.name(code[[1]]) && as.character(code[[1]]) %in% c("function", "local", "quote")) {
        return(code)
      }
      for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- renewed(code[[i]])
      code
    }
    preceded(f, statements, renewed(body(f)))
  }

  # Puts `new` wherever the function is bound by now: its namespace, the search path and imports.
  replace_function <- function(name, namespace, new) {
    old <- namespace[[name]]
    imports <- lapply(setdiff(loadedNamespaces(), "base"), function(n) parent.env(asNamespace(n)))
    for (place in c(namespace, imports, lapply(seq_along(search()), as.environment))) {
      if (!exists(name, place, inherits = FALSE) || !identical(place[[name]], old)) next
      is_locked <- bindingIsLocked(name, place)
      unlockBinding(name, place)
      assign(name, new, place)
      if (is_locked) lockBinding(name, place)
    }
  }

  wrap_package <- function(package, port) {
    namespace <- asNamespace(package)
    version <- unname(getNamespaceVersion(package))
    if (isTRUE(namespace$.is_stand_in)) version <- "r_reference"
    view <- eval(parse(text = port$view, keep.source = FALSE), parent.env(globalenv()))
    for (name in names(port$functions)) {
      r_name <- port$functions[[name]]
      if (typeof(namespace[[r_name]]) != "closure") next
      about <- list(name = name, r_name = r_name, package = package, version = version, view = view)
      new <- wrapper(namespace[[r_name]], about)
      wrappers <<- c(wrappers, `names<-`(list(new), name))
      replace_function(r_name, namespace, new)
    }
  }

  note_seed <- function(seed) {
    if (!paused && is_inner(sys.nframe() - 1L) && is.null(running$reseeded)) {
      running$reseeded <- c(seed, NA)[1]
    }
  }

  note_quit <- function(status) quit_status <<- status

  start <- function() {
    if (!is_worker) {
      begin_journal()
      if (nzchar(script)) outline(script)
      addTaskCallback(after_statement)
      reg.finalizer(topenv(), at_exit, onexit = TRUE)
      Sys.setenv(HYPERNETS_PY_ELSEWHERE = elsewhere)
    }
    options(hypernets_py.recorder = TRUE)
    notes <- list(set.seed = c(note_seed, quote(seed)), quit = c(note_quit, quote(status)))
    notes$q <- notes$quit
    for (name in names(notes)) {
      replace_function(name, baseenv(), preceded(baseenv()[[name]], as.call(notes[[name]])))
    }
    lapply(ports, function(port) {
      lapply(port$packages, function(package) {
        setHook(packageEvent(package, "onLoad"), function(...) wrap_package(package, port))
        if (isNamespaceLoaded(package)) wrap_package(package, port)
      })
    })
  }

  # A package that is being installed must not be built around the wrappers.
  if (is.null(getOption("hypernets_py.recorder")) && !nzchar(Sys.getenv("R_INSTALL_PKG"))) start()
  invisible()
})
