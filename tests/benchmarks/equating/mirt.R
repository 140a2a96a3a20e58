# Prints the CPU seconds of one concurrent 3PL calibration in mirt, and the link A and B from X to Y.
# Arguments: the response files of forms X and Y, whose common items have the same labels.

suppressMessages(library(mirt))
forms <- lapply(commandArgs(trailingOnly = TRUE), read.csv, row.names = 1)
items <- union(names(forms[[1]]), names(forms[[2]]))
pool <- do.call(rbind, lapply(forms, function(form) {
  form[setdiff(items, names(form))] <- NA
  form[items]
}))
group <- factor(rep(c("X", "Y"), sapply(forms, nrow)), levels = c("Y", "X"))
timing <- system.time(fit <- multipleGroup(pool, 1, group, itemtype = "3PL", verbose = FALSE,
                                           invariance = c(items, "free_means", "free_var")))
x <- coef(fit, simplify = TRUE)$X
cat(timing[["user.self"]] + timing[["sys.self"]], sqrt(x$cov[1]), x$means[1], "\n")
