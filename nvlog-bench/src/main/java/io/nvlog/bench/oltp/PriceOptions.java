package io.nvlog.bench.oltp;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that give the prices behind throughput per dollar. */
public final class PriceOptions {
  @Option(
      names = "--dram-price",
      paramLabel = "USD",
      description = "The price of a gigabyte of DRAM. Default: ${DEFAULT-VALUE}.")
  private double dram = Prices.HUANG.dram();

  @Option(
      names = "--nvram-price",
      paramLabel = "USD",
      description = "The price of a gigabyte of NVRAM. Default: ${DEFAULT-VALUE}.")
  private double nvram = Prices.HUANG.nvram();

  @Option(
      names = "--disk-price",
      paramLabel = "USD",
      description = "The price of a gigabyte of disk. Default: ${DEFAULT-VALUE}.")
  private double disk = Prices.HUANG.disk();

  /** Returns the prices, or refuses them as bad arguments of the command. */
  public Prices prices(CommandSpec command) {
    try {
      return new Prices(dram, nvram, disk);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }
}
