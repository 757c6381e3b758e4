package io.nvlog.cli.inspect;

import java.nio.file.Path;

/** Damage to a file as a whole, or to its header, as opposed to a range of LSNs. */
public record Problem(Path file, String reason) {}
