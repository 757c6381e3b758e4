package io.nvlog.bench.oltp;

/** What a gigabyte of each kind of storage costs, in dollars. */
public record Prices(double dram, double nvram, double disk) {
  /** Those of Huang et al. (2014), who take NVRAM to cost 24 times as much as a hard disk. */
  public static final Prices HUANG = new Prices(5.5, 1.2, 0.05);

  /** Checks the prices. */
  public Prices {
    if (!(dram >= 0 && nvram > 0 && disk > 0 && Double.isFinite(dram + nvram + disk))) {
      throw new IllegalArgumentException(
          "prices of %s for DRAM, %s for NVRAM and %s for disk: DRAM may be 0, and the others must be more"
              .formatted(dram, nvram, disk));
    }
  }

  double dollars(Footprint bytes) {
    return (dram * (double) bytes.dram()
            + nvram * (double) bytes.nvram()
            + disk * (double) bytes.disk())
        / 1e9;
  }
}
