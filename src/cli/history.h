/* The prompt's history, kept in $XDG_STATE_HOME/tenfold/history. Where that cannot be written, it
 * lasts for the session. */
#pragma once

void history_load(void);

/* Saves the statement at once, so that neither a crash nor another session loses it. */
void history_record(const char *statement);
