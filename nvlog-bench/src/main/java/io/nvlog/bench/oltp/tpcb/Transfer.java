package io.nvlog.bench.oltp.tpcb;

import java.util.SplittableRandom;

/** The input of one transaction: a deposit or a withdrawal, made at a teller of a branch. */
record Transfer(int account, int teller, int branch, int delta) {
  private static final int LOCAL_PERCENT = 85;
  private static final int LARGEST_DELTA = 999_999;

  /** Returns the transfer that has this number. It is the same every time. */
  static Transfer numbered(int number, TpcB scale) {
    var random = new SplittableRandom(number);
    int teller = random.nextInt(scale.tellers());
    int branch = teller / TpcB.TELLERS_PER_BRANCH;
    int home = branch;
    if (scale.branches() > 1 && random.nextInt(100) >= LOCAL_PERCENT) {
      home = (branch + random.nextInt(1, scale.branches())) % scale.branches();
    }
    int account = home * scale.accountsPerBranch() + random.nextInt(scale.accountsPerBranch());
    return new Transfer(account, teller, branch, random.nextInt(-LARGEST_DELTA, LARGEST_DELTA + 1));
  }
}
