# Putting the recorder into each ported function.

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
  view <- eval(parse(text = port$view, keep.source = FALSE), namespace)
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
