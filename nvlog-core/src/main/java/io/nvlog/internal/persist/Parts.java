package io.nvlog.internal.persist;

import io.nvlog.internal.medium.Host;
import io.nvlog.internal.ring.Lanes;
import io.nvlog.internal.ring.Ring;
import io.nvlog.internal.ring.Status;
import io.nvlog.internal.ring.Watermarks;

/** What every kind of {@link Persistence} works on. */
public record Parts(Ring ring, Lanes lanes, Watermarks watermarks, Status status, Host host) {}
