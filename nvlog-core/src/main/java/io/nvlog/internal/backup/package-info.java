/**
 * Backs a log up to a folder, and makes a new log from one.
 *
 * <p>A backup's folder holds <em>parts</em>, which are stretches of the log's frames, and one
 * <em>point</em> for each call that backed up, with all else that the log knew then. These files
 * never change. The <em>manifest</em> lists them with their checksums, and is replaced atomically.
 */
@NullMarked
package io.nvlog.internal.backup;

import org.jspecify.annotations.NullMarked;
