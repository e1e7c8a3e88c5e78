fn main() {
    // rust-embed notices changes to the files that it holds, but not a new file.
    println!("cargo:rerun-if-changed=web");
}
