# Simulates small studies and stores what survival 3.8 makes of them. Run `Rscript make.R` in this folder.
library(survival)
set.seed(1)

# Whole months and small groups give ties, deaths at time 0, and curves that rest at a half or end at zero.
simulate <- function(case, n) {
  group <- sample(c("a", "b", "c"), n, replace = TRUE)
  death <- round(rexp(n, c(a = 0.1, b = 0.2, c = 0.3)[group]))
  last_seen <- round(runif(n, 0, 20))
  study <- sample(c("x", "y"), n, replace = TRUE)
  data.frame(case, group, study, months = pmin(death, last_seen), event = as.integer(death <= last_seen))
}
patients <- do.call(rbind, Map(simulate, 1:8, c(10, 12, 12, 16, 16, 20, 30, 90)))

per_case <- function(f) do.call(rbind, lapply(split(patients, patients$case), function(d) cbind(case = d$case[1], f(d))))
fit <- function(d) survfit(Surv(months, event) ~ group, d, conf.type = "log-log")
curves <- per_case(function(d) with(summary(fit(d)), data.frame(
  group = sub("group=", "", strata), months = time, at_risk = n.risk, survival = surv, lower, upper
)))
medians <- per_case(function(d) {
  table <- summary(fit(d))$table
  data.frame(group = sub("group=", "", rownames(table)), median = table[, "median"], lower = table[, "0.95LCL"], upper = table[, "0.95UCL"])
})
tests <- per_case(function(d) {
  plain <- survdiff(Surv(months, event) ~ group, d)
  by_study <- survdiff(Surv(months, event) ~ group + strata(study), d)
  data.frame(chi_square = plain$chisq, p = plain$pvalue, by_study_chi_square = by_study$chisq, by_study_p = by_study$pvalue)
})

store <- function(table, name) write.csv(table, paste0(name, ".csv"), row.names = FALSE, quote = FALSE)
store(curves, "curves")
store(medians, "medians")
store(tests, "log_rank")

# Whole-month entries tie with events, and R takes no exit at the time of entry.
patients$dose <- round(rlnorm(nrow(patients)), 2)
patients$entry <- ifelse(runif(nrow(patients)) < 0.5, 0, floor(runif(nrow(patients)) * patients$months))
late <- function(d) with(d, Surv(ifelse(entry > 0, entry, -1), months, event))
cox <- function(case, fit) {
  terms <- cox.zph(fit)$table
  data.frame(case, coefficient = coef(fit), standard_error = sqrt(diag(vcov(fit))), check_p = terms[, "p"])
}
large <- patients[patients$case >= 7, ]
models <- rbind(
  cox("plain", coxph(Surv(months, event) ~ group + dose, large)),
  cox("strata", coxph(Surv(months, event) ~ group + dose + strata(study), large)),
  cox("entry", coxph(late(large) ~ group + dose + strata(study), large))
)
means <- per_case(function(d) summary(fit(d), rmean = 3)$table[, c("rmean", "se(rmean)")])
# The score test of the exact partial likelihood is the log-rank test, and survdiff takes no entry times.
small <- patients[patients$case %in% 5:7, ]
late_test <- coxph(late(small) ~ group + strata(study), small, ties = "exact", iter.max = 0)$score

store(patients, "input")
store(models, "cox")
store(means, "restricted_means")
store(data.frame(chi_square = late_test), "log_rank_with_entry")
