//! Plays a match in view of its user, and sees that an interruption loses no game.

use anyhow::{Result, ensure};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tempfile::TempPath;

use super::table;
use crate::arena::{self, Progress, Settings, Summary};
use crate::cli::common;
use crate::engine::Stop;

pub fn play(mut settings: Settings, json: bool) -> Result<()> {
    let stop = common::stop_on_interrupt()?;
    let spare = settings.ptn_file.is_none().then(spare_file).flatten();
    let advice =
        if settings.ptn_file.is_some() { "; the same command with --resume finishes it" } else { "" };
    settings.ptn_file = settings.ptn_file.or(spare.as_ref().map(|path| path.to_path_buf()));
    let outcome = play_with_progress(&settings, &stop).and_then(|summary| {
        table::print(&summary, json)?;
        if summary.ran_dry {
            let advice = "a larger --book, which `waystone openings` makes, gives more";
            common::note(format_args!("note: stopped early, as these openings give nothing new; {advice}"));
        }
        ensure!(!stop.is_stopped(), "the match was interrupted{advice}");
        Ok(())
    });
    if let Some(spare) =
        spare.filter(|path| outcome.is_err() && path.metadata().is_ok_and(|file| file.len() > 0))
    {
        let path = spare.keep()?;
        let advice = "to finish the match, add --resume and name that file in --ptnout";
        common::note(format_args!("note: the games so far are in {}; {advice}", path.display()));
    }
    outcome
}

/// Holds the games of a match without `--ptnout` until it has ended well.
fn spare_file() -> Option<TempPath> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("match-").suffix(".ptn");
    let beside_us = std::env::current_dir().and_then(|folder| builder.tempfile_in(folder));
    Some(beside_us.or_else(|_| builder.tempfile()).ok()?.into_temp_path())
}

/// Shows a bar and the standings on a terminal, and elsewhere a line for each game.
fn play_with_progress(settings: &Settings, stop: &Stop) -> Result<Summary> {
    let screen = MultiProgress::new();
    let bar = screen.add(common::progress_bar(settings.games, "games"));
    let standings = screen.add(ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}")?));
    let summary = arena::run(settings, stop, &|Progress { summary, planned, headline, forfeited }| {
        let (played, state) = (summary.games + summary.repeats, table::one_line(summary));
        match headline {
            Some(headline) if bar.is_hidden() => {
                common::note(format_args!("[{played}/{planned}] {headline}  {state}"))
            }
            Some(headline) if forfeited => bar.println(headline),
            _ => {}
        }
        if !bar.is_hidden() {
            bar.set_length(planned);
            bar.set_position(played);
            bar.set_message(state);
            standings.set_message(table::standings(summary, false));
        }
        // The games of a resumed match arrive at once, and say nothing of the pace.
        if headline.is_none() {
            bar.reset_eta();
        }
    });
    standings.finish_and_clear();
    bar.finish_and_clear();
    summary
}
