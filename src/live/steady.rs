//! One verdict from many frames, which neither flickers nor passes on a lucky one.

use std::collections::VecDeque;

/// A verdict takes this many of the last `WINDOW` frames, and stands until another has as many.
const NEEDED: usize = 6;
const WINDOW: usize = 8;

/// Frames vote for a name, or for nobody.
#[derive(Default)]
pub struct Steady {
    votes: VecDeque<Option<String>>,
    verdict: Option<Option<String>>,
}

impl Steady {
    /// Counts a frame's vote, and returns the verdict, if there is one yet.
    pub fn vote(&mut self, name: Option<&str>) -> Option<Option<&str>> {
        self.votes.push_front(name.map(String::from));
        self.votes.truncate(WINDOW);
        let votes_for = |name: Option<&str>| self.votes.iter().filter(|vote| vote.as_deref() == name).count();
        let standing = self.verdict.as_ref().map_or(0, |verdict| votes_for(verdict.as_deref()));
        if votes_for(name) >= NEEDED {
            self.verdict = Some(name.map(String::from));
        } else if self.votes.len() == WINDOW && standing <= WINDOW - NEEDED {
            self.verdict = Some(None);
        }
        self.verdict.as_ref().map(Option::as_deref)
    }
}

#[cfg(test)]
mod tests {
    use super::Steady;

    /// A letter is a name, `-` is nobody, and `?` is no verdict yet.
    fn verdicts(votes: &str) -> String {
        let mut steady = Steady::default();
        let vote = |at: usize| {
            steady
                .vote(Some(&votes[at..=at]).filter(|vote| *vote != "-"))
                .map_or("?", |name| name.unwrap_or("-"))
                .to_owned()
        };
        (0..votes.len()).map(vote).collect()
    }

    #[test]
    fn lucky_frames_do_not_pass() {
        assert_eq!(verdicts("a--a---a-a--"), "???????-----");
        assert_eq!(verdicts("a-a-a-a-a-a-"), "???????-----");
    }

    #[test]
    fn unlucky_frames_do_not_flicker() {
        assert_eq!(verdicts("aaaaaa-a--aaa-a"), "?????aaaaaaaaaa");
    }

    #[test]
    fn a_verdict_ends_when_the_frames_stop_backing_it() {
        assert_eq!(verdicts("aaaaaaaa------"), "?????aaaaaaaa-");
        assert_eq!(verdicts("aaaaaaaab-b-b-"), "?????aaaaaaaa-");
    }
}
