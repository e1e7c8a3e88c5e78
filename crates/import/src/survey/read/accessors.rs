//! glTF's buffers, and the arrays in them.

use super::{CUT_OFF, MOST_TRIANGLES, Reading, check_size};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use gltf::accessor::{DataType, Dimensions, Item, Iter};
use gltf::buffer::Source;
use gltf::{Accessor, Document};
use serde::Deserialize;
use std::borrow::Cow;
use std::io::Read;
use std::path::{Component, Path};

const MOST_BYTES: usize = 2 << 30;

/// Without materials and textures, whose extensions the gltf crate would refuse.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arrays {
    accessors: Vec<gltf::json::Accessor>,
    buffer_views: Vec<gltf::json::buffer::View>,
    buffers: Vec<gltf::json::Buffer>,
}

pub struct Accessors<'a> {
    document: Document,
    buffers: Vec<Cow<'a, [u8]>>,
}

type Vectors<'a> = Box<dyn Iterator<Item = DVec3> + 'a>;

impl<'a> Accessors<'a> {
    /// `own` is the binary chunk of a GLB file.
    pub fn load(json: &[u8], own: Option<&'a [u8]>, path: Option<&Path>) -> Reading<Self> {
        let Arrays { accessors, buffer_views, buffers } = serde_json::from_slice(json)?;
        let root = gltf::json::Root { accessors, buffer_views, buffers, ..Default::default() };
        let document = Document::from_json(root)?;
        if document.buffers().fold(0, |sum, it| it.length().saturating_add(sum)) > MOST_BYTES {
            return Err(
                "its buffers are over 2 GiB, the limit for one file; export it in tiles".into()
            );
        }
        let load = |buffer: gltf::Buffer| -> Reading<Cow<'a, [u8]>> {
            let bytes = match buffer.source() {
                Source::Bin => Cow::from(own.ok_or("a buffer has no data")?),
                Source::Uri(uri) => Cow::from(fetch(uri, path, buffer.length())?),
            };
            match bytes.len() >= buffer.length() {
                true => Ok(bytes),
                false => Err(format!("{CUT_OFF}: buffer {} is too short", buffer.index()).into()),
            }
        };
        let buffers = document.buffers().map(load).collect::<Reading<_>>()?;
        Ok(Self { document, buffers })
    }

    /// Positions or colours, of which a fourth part is left out.
    pub fn vectors(&self, index: usize) -> Reading<Vectors<'_>> {
        let accessor = self.checked(index)?;
        check_size(accessor.count(), 0)?;
        match accessor.data_type() {
            DataType::F32 => self.scaled::<f32>(accessor, 1.0),
            DataType::U8 => self.scaled(accessor, u8::MAX),
            DataType::I8 => self.scaled(accessor, i8::MAX),
            DataType::U16 => self.scaled(accessor, u16::MAX),
            DataType::I16 => self.scaled(accessor, i16::MAX),
            DataType::U32 => self.scaled(accessor, u32::MAX),
        }
    }

    pub fn indices(&self, index: usize) -> Reading<Vec<u32>> {
        let accessor = self.checked(index)?;
        match (accessor.dimensions(), accessor.data_type()) {
            (Dimensions::Scalar, DataType::U8) => {
                Ok(self.items::<u8>(accessor)?.map(u32::from).collect())
            }
            (Dimensions::Scalar, DataType::U16) => {
                Ok(self.items::<u16>(accessor)?.map(u32::from).collect())
            }
            (Dimensions::Scalar, DataType::U32) => Ok(self.items(accessor)?.collect()),
            _ => Err(format!("accessor {index} holds no indices").into()),
        }
    }

    /// `one` is what stands for 1 if the accessor is normalized.
    fn scaled<T: Item + Copy + Into<f64> + 'static>(
        &self,
        accessor: Accessor,
        one: T,
    ) -> Reading<Vectors<'_>> {
        let unit = if accessor.normalized() { one.into() } else { 1.0 };
        let vector = move |parts: [T; 3]| DVec3::from(parts.map(T::into)) / unit;
        match accessor.dimensions() {
            Dimensions::Vec3 => Ok(Box::new(self.items(accessor)?.map(vector))),
            Dimensions::Vec4 => Ok(Box::new(
                self.items(accessor)?.map(move |[x, y, z, _]: [T; 4]| vector([x, y, z])),
            )),
            _ => Err(format!("accessor {} holds no positions or colours", accessor.index()).into()),
        }
    }

    fn items<T: Item>(&self, accessor: Accessor) -> Reading<Iter<'_, T>> {
        let index = accessor.index();
        let items = Iter::new(accessor, |buffer| Some(&*self.buffers[buffer.index()]));
        Ok(items.ok_or_else(|| format!("accessor {index} counts more than its buffer holds"))?)
    }

    /// The gltf crate trusts these numbers, and would panic.
    fn checked(&self, index: usize) -> Reading<Accessor<'_>> {
        let accessor = self.document.accessors().nth(index);
        let accessor = accessor.ok_or_else(|| format!("accessor {index} is not there"))?;
        let holds = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
            (1..=3 * MOST_TRIANGLES).contains(&count)
                && offset.max(view.offset()).max(view.length()) <= MOST_BYTES
                && view.stride().is_none_or(|stride| stride >= size)
        };
        let (count, size) = (accessor.count(), accessor.size());
        check_size(0, count / 3)?;
        let is_sound = accessor.view().is_none_or(|it| holds(it, accessor.offset(), count, size))
            && accessor.sparse().is_none_or(|sparse| {
                let (places, values) = (sparse.indices(), sparse.values());
                sparse.count() <= count
                    && holds(
                        places.view(),
                        places.offset(),
                        sparse.count(),
                        places.index_type().size(),
                    )
                    && holds(values.view(), values.offset(), sparse.count(), size)
            });
        match is_sound {
            true => Ok(accessor),
            false => {
                Err(format!("accessor {index} has an impossible count, offset or stride").into())
            }
        }
    }
}

/// Only from the URI itself or from the file's own folder.
fn fetch(uri: &str, beside: Option<&Path>, length: usize) -> Reading<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("a buffer's data is not in base64")?;
        return Ok(BASE64_STANDARD
            .decode(encoded)
            .map_err(|it| format!("a buffer is damaged: {it}"))?);
    }
    let beside = beside.ok_or("it keeps a buffer in another file")?;
    let name = percent_encoding::percent_decode_str(uri).decode_utf8()?.replace('\\', "/");
    let is_below = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if name.contains("://") || !Path::new(&name).components().all(is_below) {
        return Err(
            format!("its buffer {name:?} is outside its folder; put it beside the file").into()
        );
    }
    let (path, mut bytes) = (beside.with_file_name(&name), Vec::new());
    if !path.is_file() {
        return Err(format!("its buffer {name:?} is missing").into());
    }
    std::fs::File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
