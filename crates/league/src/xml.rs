//! Elements and attributes that a file must have.

use crate::LeagueError;
use roxmltree::{Attribute, Document, Node};

/// A namespace and a local name.
pub type Name = (&'static str, &'static str);

pub fn parse(text: &str, root: Name) -> Result<Document<'_>, LeagueError> {
    let document = Document::parse(text).map_err(|error| {
        let start = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                text.trim_end().len()
            }
            _ => text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum(),
        };
        let remedy = "repair the XML, or copy the file again if it is cut short";
        LeagueError::new(start..start, format!("this is not sound XML: {error}"), remedy)
    })?;
    let found = document.root_element();
    if !found.has_tag_name(root) {
        let problem = format!("this is not a league {} file", root.1);
        let remedy = format!("its root must be `{}` in the namespace {}", root.1, root.0);
        return Err(LeagueError::new(found.range(), problem, remedy));
    }
    Ok(document)
}

pub fn named<'a, 'i>(parent: Node<'a, 'i>, name: Name) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.descendants().filter(move |node| node.has_tag_name(name))
}

pub fn first<'a, 'i>(parent: Node<'a, 'i>, name: Name) -> Result<Node<'a, 'i>, LeagueError> {
    named(parent, name).next().ok_or_else(|| missing(parent, name))
}

pub fn missing(parent: Node, (namespace, name): Name) -> LeagueError {
    let problem = format!("this `{}` has no `{name}`", parent.tag_name().name());
    LeagueError::new(parent.range(), problem, format!("add one, in the namespace {namespace}"))
}

/// A whole number and where it stands. A reference may have `#` before it.
pub fn integer<'a, 'i>(
    node: Node<'a, 'i>,
    name: Name,
) -> Result<(i32, Attribute<'a, 'i>), LeagueError> {
    let attribute = node.attribute_node(name).ok_or_else(|| missing(node, name))?;
    let text = attribute.value();
    let number = text.trim().trim_start_matches('#').parse().map_err(|_| {
        let problem = format!("`{}` is \"{text}\"", name.1);
        LeagueError::new(attribute.range(), problem, "give a whole number of up to 32 bits")
    })?;
    Ok((number, attribute))
}

pub fn optional_integer<'a, 'i>(
    node: Node<'a, 'i>,
    name: Name,
) -> Result<Option<(i32, Attribute<'a, 'i>)>, LeagueError> {
    node.has_attribute(name).then(|| integer(node, name)).transpose()
}

/// For a whole number that cannot be negative.
pub fn optional_count(node: Node, name: Name) -> Result<Option<u32>, LeagueError> {
    let Some((number, attribute)) = optional_integer(node, name)? else { return Ok(None) };
    let problem = format!("`{}` is {number}", name.1);
    let refuse = |_| LeagueError::new(attribute.range(), problem, "give 0 or more");
    u32::try_from(number).map(Some).map_err(refuse)
}

pub fn decimal(node: Node, name: Name) -> Result<f64, LeagueError> {
    let attribute = node.attribute_node(name).ok_or_else(|| missing(node, name))?;
    let number = attribute.value().trim().parse().ok();
    number.filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        let problem = format!("`{}` is \"{}\"", name.1, attribute.value());
        LeagueError::new(attribute.range(), problem, "give a number, such as 0.5")
    })
}
