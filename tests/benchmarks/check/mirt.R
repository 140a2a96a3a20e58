# Fits a model with mirt's default options, and then finds S-X², infit, outfit and Q3.
# Arguments: a response file, and 2PL or 3PL. Missing answers count as wrong, since S-X² needs complete rows.

suppressMessages(library(mirt))
arguments <- commandArgs(trailingOnly = TRUE)
answers <- read.csv(arguments[1], row.names = 1)
answers[is.na(answers)] <- 0
fit <- suppressMessages(mirt(answers, 1, arguments[2], verbose = FALSE))
abilities <- fscores(fit)
s_x2 <- itemfit(fit, "S_X2")
infit <- itemfit(fit, "infit", Theta = abilities)
q3 <- residuals(fit, type = "Q3", Theta = abilities, verbose = FALSE)
