package io.nvlog.bench.oltp.tpcb;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

final class TransferTest {
  @Property
  void aTransferNamesRowsThatExist(
      @ForAll @IntRange(min = 0) int number,
      @ForAll @IntRange(min = 1, max = 50) int branches,
      @ForAll @IntRange(min = 1, max = 100_000) int accountsPerBranch) {
    var bank = new TpcB(branches, accountsPerBranch);
    Transfer transfer = Transfer.numbered(number, bank);
    assertThat(transfer.account()).isBetween(0, bank.accounts() - 1);
    assertThat(transfer.teller()).isBetween(0, bank.tellers() - 1);
    assertThat(transfer.branch()).isEqualTo(transfer.teller() / TpcB.TELLERS_PER_BRANCH);
  }

  @Test
  void eightyFivePercentOfAccountsBelongToTheTellersBranch() {
    var bank = new TpcB(4, 1000);
    long local =
        IntStream.range(0, 100_000)
            .mapToObj(number -> Transfer.numbered(number, bank))
            .filter(transfer -> transfer.account() / 1000 == transfer.branch())
            .count();
    assertThat(local).isBetween(84_500L, 85_500L);
  }
}
