# Simulates a table and stores what bnlearn 5.1 makes of it. Run `Rscript make.R` in this folder.
library(bnlearn)
set.seed(1)
n <- 240

# Each value is shifted by its parent's and by the class, or else drawn at random.
draw <- function(states, parent, class) {
  planted <- (as.integer(parent) + (as.integer(class) == 2)) %% length(states) + 1
  factor(states[ifelse(runif(n) < 0.55, planted, sample(length(states), n, replace = TRUE))])
}
response <- factor(sample(c("complete", "partial", "progression"), n, replace = TRUE, prob = c(2, 3, 5)))
stage <- draw(c("I", "II", "III", "IV"), response, response)
site <- draw(c("bone", "liver", "lung"), stage, response)
smoker <- draw(c("no", "yes"), stage, response)
grade <- draw(c("high", "low", "middle"), site, response)
kras <- draw(c("mutated", "wild_type"), smoker, response)
sex <- factor(sample(c("female", "male"), n, replace = TRUE))
patients <- data.frame(response, stage, site, smoker, grade, kras, sex)
features <- names(patients)[-1]

posteriors <- function(network) {
  fitted <- bn.fit(network, patients, method = "bayes", iss = 5)
  t(attr(predict(fitted, patients, prob = TRUE), "prob"))
}
# The G-squared statistic is 2n times the mutual information.
information <- function(...) unname(ci.test(..., data = patients, test = "mi")$statistic) / (2 * n)
pairs <- setNames(as.data.frame(t(combn(features, 2))), c("a", "b"))
pairs$cmi_nats <- mapply(information, pairs$a, pairs$b, "response")
tan <- tree.bayes(patients, "response", root = "site")

store <- function(table, name) write.csv(table, paste0(name, ".csv"), row.names = FALSE, quote = FALSE)
store(patients, "input")
store(pairs, "conditional_mutual_information")
store(data.frame(feature = features, mi_nats = mapply(information, features, "response")), "mutual_information")
store(arcs(tan), "tan_arcs")
store(posteriors(tan), "tan_posteriors")
store(posteriors(naive.bayes(patients, "response")), "naive_bayes_posteriors")

networks <- list(empty = empty.graph(names(patients)), tan = tan, hill_climb = hc(patients))
scored <- function(...) sapply(networks, score, patients, ...)
store(arcs(networks$hill_climb), "hill_climb_arcs")
store(data.frame(network = names(networks), bic = scored("bic"), bdeu = scored("bde", iss = 5)), "scores")

starts <- random.graph(names(patients), num = 1000, method = "melancon", every = 50)
climbed <- custom.strength(lapply(starts, function(start) hc(patients, start = start)), names(patients))
resampled <- boot.strength(patients, R = 1000, algorithm = "hc")
both <- merge(resampled, climbed, by = c("from", "to"))
both <- both[both$from < both$to, c("from", "to", "strength.x", "strength.y")]
store(setNames(both, c("a", "b", "bootstrap", "random_starts")), "edge_strengths")
