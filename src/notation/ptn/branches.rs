//! Adding branches and following them. A label is its parent's, a slash, and a name of its own.

use super::{Branch, Focus, Ply, PtnGame, Variation};

impl PtnGame {
    /// Adds an alternative to a ply of the branch labelled `parent`, or of the main line, and labels it as
    /// PTN Ninja does. `ply` counts from the empty board. `None` if that line has no such ply.
    pub fn add_branch(
        &mut self,
        parent: Option<&str>,
        ply: u32,
        variation: Variation,
    ) -> Option<&mut Branch> {
        let (first_ply, length) = match parent {
            Some(label) => {
                self.branch(label).map(|branch| (branch.first_ply, branch.variation.plies.len()))?
            }
            None => (self.first_ply(), self.main.plies.len()),
        };
        let index = ply.checked_sub(first_ply).filter(|&index| (index as usize) < length)?;
        let prefix = match parent {
            // An alternative to the first ply of a branch stands beside it.
            Some(label) if index == 0 => label[..label.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
            Some(label) => format!("{label}/"),
            None => String::new(),
        };
        let stem = format!("{prefix}{}{}", ply / 2 + 1, ["w", "b"][ply as usize % 2]);
        let serials =
            self.branches.iter().filter_map(|branch| branch.label.strip_prefix(&stem)?.parse::<u32>().ok());
        let label = format!("{stem}{}", serials.max().map_or(1, |last| u64::from(last) + 1));
        self.branches.push(Branch { label, first_ply: ply, variation });
        self.branches.last_mut()
    }

    /// The branch with this label.
    pub fn branch(&self, label: &str) -> Option<&Branch> {
        self.branches.iter().find(|branch| branch.label == label)
    }

    /// The plies to the position that the game's link opens at, if it has that position.
    pub(crate) fn plies_to_focus(&self) -> Option<Vec<Ply>> {
        let Focus { branch, plies } = self.focus.as_ref()?;
        let line =
            branch.as_ref().map_or(Some(self.main.plies.clone()), |label| self.plies_through(label))?;
        Some(line.get(..*plies)?.to_vec())
    }

    /// Every ply from the start of the game to the end of a branch.
    pub(crate) fn plies_through(&self, label: &str) -> Option<Vec<Ply>> {
        let (start, mut plies) = (self.first_ply(), self.main.plies.clone());
        for end in label.match_indices('/').map(|(slash, _)| slash).chain([label.len()]) {
            let branch = self.branch(&label[..end])?;
            let shared =
                branch.first_ply.checked_sub(start).filter(|&shared| shared as usize <= plies.len())?;
            plies.splice(shared as usize.., branch.variation.plies.iter().cloned());
        }
        Some(plies)
    }
}
