package io.nvlog.bench.support;

/** The demo's build leaves out the peers and the plots, so that it need not download them. */
public final class FullBuild {
  /** What to tell someone who needs them. */
  public static final String MISSING =
      "this jar was built for the demo, without the peers and the plots;"
          + " 'mvn -Pquick -DskipTests package' builds all of it";

  private FullBuild() {}
}
