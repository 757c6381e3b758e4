package io.nvlog.bench.oltp;

import io.nvlog.bench.oltp.csvimport.CsvImport;
import io.nvlog.bench.oltp.restart.Restart;
import io.nvlog.bench.oltp.singlerow.SingleRow;
import io.nvlog.bench.oltp.tatp.Tatp;
import io.nvlog.bench.oltp.tpcb.TpcB;
import io.nvlog.bench.oltp.tpcc.TpcC;

/** The workloads by name. Those named after TPC's are derived from them, and give no TPC result. */
public enum Benchmark {
  SINGLE_ROW("single-row", 0),
  TPC_B("TPC-B", 0),
  TATP("TATP", Tatp.STANDARD_READ_PERCENT),
  TPC_C("TPC-C", TpcC.READ_PERCENT),
  /** TPC-B with one branch, whose row every transaction updates. */
  HOT_ROW("hot-row", 0),
  IMPORT("import", 0),
  RESTART("restart", 0);

  private final String label;
  private final int readPercent;

  Benchmark(String label, int readPercent) {
    this.label = label;
    this.readPercent = readPercent;
  }

  /** Returns its name in tables and on the command line. */
  public String label() {
    return label;
  }

  /** Returns how many of 100 transactions only read, in its standard mix. */
  public int readPercent() {
    return readPercent;
  }

  /**
   * Returns the workload at a size. Above 1 a scale adds branches or warehouses, and below 1 it
   * shrinks them.
   */
  Workload workload(double scale, int mostClients, int reads) {
    int units = rows(mostClients, Math.max(scale, 1));
    double fraction = Math.min(scale, 1);
    return switch (this) {
      case SINGLE_ROW -> new SingleRow(rows(SingleRow.STANDARD_ROWS, scale));
      case TPC_B -> new TpcB(units, rows(TpcB.STANDARD_ACCOUNTS_PER_BRANCH, fraction));
      case HOT_ROW -> new TpcB(1, rows(TpcB.STANDARD_ACCOUNTS_PER_BRANCH, scale));
      case IMPORT -> new CsvImport(rows(CsvImport.STANDARD_ROWS, scale));
      case RESTART -> new Restart();
      case TATP -> new Tatp(rows(Tatp.STANDARD_SUBSCRIBERS, scale), reads);
      case TPC_C ->
          new TpcC(
              units, rows(TpcC.STANDARD_ITEMS, fraction), rows(TpcC.STANDARD_CUSTOMERS, fraction));
    };
  }

  private static int rows(int standard, double scale) {
    return Math.clamp(Math.round(standard * scale), 1, Integer.MAX_VALUE);
  }
}
