package io.nvlog.bench.report;

/**
 * One row of the table of goals.
 *
 * @param tails the 99.9th percentile of nvlog and of its rival, if the goal is about a rate
 */
record Verdict(String load, String goal, String measured, String tails, String met) {
  static Verdict of(String load, String goal, String measured, String tails, boolean met) {
    return new Verdict(load, goal, measured, tails, met ? "yes" : "**no**");
  }

  static Verdict notMeasured(String load, String goal) {
    return new Verdict(load, goal, "", "", "not measured");
  }
}
