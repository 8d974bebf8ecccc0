use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use super::{Appender, GameFile, Stamp, Target, distinct, is_same_file, open_log, write_atomically};

fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("work.ptn");
    (folder, path)
}

fn names_in(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, path: &Path, cause: &str) {
    let error = format!("{:#}", result.err().expect("a refusal"));
    assert!(error.contains(&path.display().to_string()) && error.contains(cause), "{error}");
}

#[test]
fn a_bad_target_is_refused_by_every_writer_before_the_work() {
    let (folder, read_only) = scratch();
    fs::write(&read_only, "kept").unwrap();
    let mut permissions = fs::metadata(&read_only).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&read_only, permissions).unwrap();
    for (path, cause) in [
        (folder.path().join("missing/book.txt"), "there is no folder"),
        (folder.path().join("missing/"), "it names no file"),
        (folder.path().to_owned(), "it is a folder"),
        (read_only.clone(), "it is read-only"),
    ] {
        assert_refused(Target::claim(&path), &path, cause);
        assert_refused(Appender::open(&path), &path, cause);
        assert_refused(open_log(&path), &path, cause);
    }
    assert_eq!((names_in(&folder), text(&read_only)), (vec!["work.ptn".to_owned()], "kept".to_owned()));
}

#[test]
fn a_held_file_is_refused_to_other_writers_and_open_to_readers() {
    type Writer = fn(&Path) -> Result<Box<dyn std::any::Any>>;
    let writers: [(&str, Writer); 3] = [
        ("target", |path| Ok(Box::new(Target::claim(path)?))),
        ("appender", |path| Ok(Box::new(Appender::open(path)?))),
        ("log", |path| Ok(Box::new(open_log(path)?))),
    ];
    for exists in [false, true] {
        for (first, second) in
            writers.iter().flat_map(|first| writers.iter().map(move |second| (first, second)))
        {
            let (folder, path) = scratch();
            if exists {
                fs::write(&path, "kept").unwrap();
            }
            let held = first.1(&path).unwrap();
            let alias = folder.path().join(".").join("work.ptn");
            if (first.0, second.0) == ("log", "log") {
                second.1(&alias).unwrap();
            } else {
                assert_refused(second.1(&alias), &alias, "another run is writing to it");
            }
            assert!(!exists || text(&path) == "kept");
            drop(held);
            second.1(&path).unwrap();
        }
    }
}

#[test]
fn a_target_changes_only_when_a_draft_is_committed() {
    let (folder, path) = scratch();
    let mut target = Target::claim(&path).unwrap();
    assert!(target.is_empty() && !path.exists());
    target.write(b"one").unwrap();
    target.draft().unwrap().write_all(b"abandoned").unwrap();
    assert_eq!((text(&path), target.stamp()), ("one".to_owned(), Stamp::of(&path).unwrap()));
    target.write(&[b'2'; 100_000]).unwrap();
    assert_eq!((text(&path).len(), target.stamp()), (100_000, Stamp::of(&path).unwrap()));
    assert_refused(Target::claim(&path), &path, "another run");
    target.remove().unwrap();
    drop(target);
    assert_eq!(names_in(&folder), [""; 0]);
}

#[test]
fn a_file_that_changed_is_kept_and_so_is_the_new_work() {
    for before in [None, Some("ours")] {
        let (folder, path) = scratch();
        before.inspect(|before| fs::write(&path, before).unwrap());
        fs::write(folder.path().join("work.ptn.new"), "older work").unwrap();
        let mut target = Target::claim(&path).unwrap();
        fs::write(&path, "hers").unwrap();
        assert_refused(target.write(b"result"), &path, "work.ptn.new2");
        assert_refused(target.remove(), &path, "changed");
        drop(target);
        let contents: Vec<_> = names_in(&folder).iter().map(|name| text(&folder.path().join(name))).collect();
        assert_eq!(contents, ["hers", "older work", "result"]);
    }
}

#[test]
fn what_killed_runs_left_is_removed_and_nothing_else() {
    let (folder, path) = scratch();
    let mut running = Target::claim(&folder.path().join("other")).unwrap();
    let mut draft = running.draft().unwrap();
    for name in [".waystone-0123abcd.lock", ".waystone-0123abcd.part", ".waystone-notes.lock"] {
        fs::write(folder.path().join(name), "x").unwrap();
    }
    write_atomically(&path, b"x").unwrap();
    draft.write_all(b"x").unwrap();
    draft.commit().unwrap();
    drop(running);
    assert_eq!(names_in(&folder), [".waystone-notes.lock", "other", "work.ptn"]);
}

#[test]
fn an_appender_writes_at_the_end_of_the_file_that_has_its_name() {
    let (folder, path) = scratch();
    fs::write(&path, "whole cut").unwrap();
    let mut file = Appender::open(&path).unwrap();
    file.truncate(6).unwrap();
    file.contents().unwrap().unwrap().read_exact(&mut [0; 2]).unwrap();
    file.append(b"next").unwrap();
    assert_eq!((text(&path), file.len().unwrap()), ("whole next".to_owned(), 10));
    fs::rename(&path, folder.path().join("backup")).unwrap();
    fs::write(&path, "edited").unwrap();
    assert_refused(file.append(b"lost"), &path, "replaced");
}

#[test]
fn only_our_own_cut_game_is_set_aside() {
    const OURS: &str = "[Event \"Ours\"]\n[Size \"3\"]\n\n1. a1 {+0.35/2 9 nodes 5ms} c3 {clock2:9:58}\n\
        2. Sb2 a1>\n3. 2b2+11 {*Zoë left} 1/2-1/2\n\n";
    let (folder, path) = scratch();
    let aside = folder.path().join("work.ptn.cut");
    let add_to = |before: &[u8]| {
        fs::write(&path, before).unwrap();
        fs::write(&aside, "").unwrap();
        let mut file = GameFile::open(&path).unwrap();
        file.drop_cut_game("[Event \"Ours").unwrap();
        file.add(OURS).unwrap();
        (text(&path), fs::read(&aside).unwrap())
    };
    for cut in 1..=OURS.len() {
        let piece = &OURS.as_bytes()[..cut];
        let (games, kept) =
            if cut < OURS.trim_end().len() { (2, [piece, b"\n\n"].concat()) } else { (3, vec![]) };
        assert_eq!(add_to(&[OURS.as_bytes(), piece].concat()), (OURS.repeat(games), kept), "cut at {cut}");
    }
    let notes = ["{he left}", "{1-0?}", "{no}", "abandoned", "bad", "{he left", "*", "\n\nHe left", "c2?"];
    let endings = notes.iter().flat_map(|note| ["", "\n", "\n\n"].map(|end| format!("{note}{end}")));
    let edits = endings.chain(["{*he left}\n", "\n", "\n\n", "c2\n\n"].map(str::to_owned));
    let mut edited: Vec<_> = edits.map(|ending| OURS.replace("1/2-1/2\n\n", &ending)).collect();
    edited.push(format!("{OURS}[Event \"Hers\"]\n[Size \"3\"]\n\n1. a1 c3"));
    edited.push(OURS.replace("c3", "c3 (sic)"));
    for before in edited {
        let (after, kept) = add_to(before.as_bytes());
        assert!(after.starts_with(&before) && after.ends_with(OURS) && kept.is_empty(), "{before:?}");
    }
    fs::write(&path, b"\xff\xfe[\0E\0").unwrap();
    assert_refused(GameFile::open(&path), &path, "not UTF-8");
}

#[cfg(unix)]
#[test]
fn a_refused_sync_is_no_loss_and_a_failed_one_is() {
    use nix::errno::Errno::{EACCES, EDQUOT, EINVAL, EIO, ENOSPC, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM};

    let is_lost = |error: nix::errno::Errno| super::replace::is_data_lost(&error.into());
    assert!(![EOPNOTSUPP, EINVAL, ENOTTY, ENOSYS, EPERM, EACCES].into_iter().any(is_lost));
    assert!([EIO, ENOSPC, EDQUOT].into_iter().all(is_lost));
}

#[test]
fn a_file_is_one_file_under_any_name() {
    let (folder, path) = scratch();
    let [alias, link, copy] = ["./work.ptn", "link", "copy"].map(|name| folder.path().join(name));
    assert!(is_same_file(Some(&path), Some(&alias)) && !is_same_file(Some(&path), Some(&copy)));
    fs::write(&path, "x").unwrap();
    fs::write(&copy, "x").unwrap();
    fs::hard_link(&path, &link).unwrap();
    assert_eq!(distinct(&[path.clone(), alias, copy.clone(), link, copy.clone()]), [path, copy]);
}

#[test]
fn a_device_is_written_in_place() {
    let null = Path::new(if cfg!(windows) { "NUL" } else { "/dev/null" });
    let (mut target, mut games) = (Target::claim(null).unwrap(), GameFile::open(null).unwrap());
    target.write(b"x").unwrap();
    games.add("1. a1").unwrap();
    games.for_each(|_| panic!("a device holds no game")).unwrap();
    assert!(!null.is_file());
}

#[cfg(unix)]
#[test]
fn links_permissions_and_open_descriptors_survive() {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, path) = scratch();
    let [link, circle] = ["link", "circle"].map(|name| folder.path().join(name));
    symlink("work.ptn", &link).unwrap();
    write_atomically(&link, b"dangling").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    write_atomically(&link, b"log").unwrap();
    assert!(link.is_symlink() && fs::metadata(&path).unwrap().permissions().mode() & 0o777 == 0o600);

    let log = fs::File::options().append(true).open(&path).unwrap();
    write_atomically(Path::new(&format!("/dev/fd/{}", log.as_raw_fd())), b" and more").unwrap();
    assert_eq!(text(&path), "log and more");

    symlink("circle", &circle).unwrap();
    assert_refused(Target::claim(&circle), &circle, "circle");
}
